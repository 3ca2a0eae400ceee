//! Rendering the losses that emitters record.

mod html;
