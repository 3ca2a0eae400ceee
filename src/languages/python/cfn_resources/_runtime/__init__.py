"""The code that all generated classes share. It is no part of the package's interface.

A *name* is how Python spells a property, and a *key* is how a template does. The CDK itself runs in Node.js, which jsii
talks to through a pipe. So the runtime keeps values in Python, and calls the CDK only where it has to.
"""
