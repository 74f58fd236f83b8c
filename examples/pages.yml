# Save as .github/workflows/pages.yml, and set the source of Pages to GitHub Actions in the repository's settings.
# OWNER/hoplens is the repository that you got Hoplens from. Pinning COMMIT keeps an update from changing your paper's numbers.
# HOST/PATH is your site's address. Each build starts in a fresh folder, so the curl step fetches the live site's marker:
# the job then fails rather than drop labels or links.
name: Publish traces
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency: pages
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: OWNER/hoplens
          ref: COMMIT
          path: .hoplens
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci && npm run build
        working-directory: .hoplens
      - run: curl -fsSL --create-dirs -o site/hoplens-site.json https://HOST/PATH/hoplens-site.json || true
      - run: node .hoplens/dist/hoplens.js publish results --manifest publish.json --out site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
