# Save this as .github/workflows/weekly-update.yml in a repository that is set up as docs/weekly-update.md says.
# In the repository's settings, allow GitHub Actions to create pull requests, and set the variables CFNFORGE_GIT and
# CFNFORGE_REV to the address of cfnforge's repository and the commit to install.
name: Weekly schema update

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: weekly-update

jobs:
  update:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - name: Install cfnforge
        env:
          SOURCE: ${{ vars.CFNFORGE_GIT }}
          REV: ${{ vars.CFNFORGE_REV }}
        run: cargo install --locked --git "$SOURCE" --rev "$REV"

      - name: Build this week's release
        run: |
          cfnforge fetch
          cfnforge build

      - name: Open the pull request, or update the one that is open
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add generated
          if git diff --cached --quiet; then exit 0; fi
          version=$(jq -r .version generated/model.json)
          title="Release $version"
          if [ "$version" = "$(git show HEAD:generated/model.json | jq -r .version)" ]; then
            title="Regenerate $version, with no change to publish"
            echo "The generated files changed, but no resource type did." > "$RUNNER_TEMP/notes.md"
          else
            jq -r '.changelog[.version]' generated/model.json > "$RUNNER_TEMP/notes.md"
          fi
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git switch -C schema-update
          git commit -m "$title"
          git push --force origin schema-update
          # A pull request's body holds at most 65,536 characters.
          awk '(size += length + 1) < 60000' "$RUNNER_TEMP/notes.md" > "$RUNNER_TEMP/body.md"
          if [ -z "$(gh pr list --head schema-update --json number --jq '.[].number')" ]; then
            gh pr create --title "$title" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr edit schema-update --title "$title" --body-file "$RUNNER_TEMP/body.md"
          fi
