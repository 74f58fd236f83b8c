/** @type {import('next').NextConfig} */
const config = {
  output: 'export',
  // Relative asset URLs let one build be served under any path.
  assetPrefix: '.',
  // Otherwise Next takes the outermost folder with a lockfile, and npm builds a git install below the home folder.
  turbopack: { root: import.meta.dirname },
  reactStrictMode: true,
  // A plain file server takes six requests at a time, so the first scripts come sooner in fewer files.
  experimental: { turbopackChunking: { minChunkSize: 100_000, maxMergeChunkSize: 200_000 } },
  // `npm run typecheck` covers the app together with the CLI and the scripts.
  typescript: { ignoreBuildErrors: true },
};

export default config;
