import react from "@vitejs/plugin-react";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const src = fileURLToPath(new URL("src", import.meta.url));

const isApp = ({ moduleIds }) => moduleIds?.includes(`${src}/app/App.tsx`);

/** Has the browser fetch and compile the app beside the small script that starts it. */
const preloadApp = {
  name: "preload-app",
  apply: "build",
  transformIndexHtml(_, { bundle }) {
    const href = `/${Object.values(bundle).find(isApp).fileName}`;
    return [{ tag: "link", attrs: { rel: "modulepreload", href }, injectTo: "head" }];
  },
};

export default defineConfig({
  plugins: [react(), preloadApp],
  resolve: { alias: { "@": src } },
  build: {
    target: "es2022",
    // The content security policy admits files alone.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
    rollupOptions: {
      output: {
        manualChunks: (path) => /\/src\/\w+\/locales\/(.+)\.json$/.exec(path)?.[1],
        chunkFileNames: (chunk) => `assets/${isApp(chunk) ? "app" : "[name]"}-[hash].js`,
        // A request costs more than the bytes of a small chunk.
        experimentalMinChunkSize: 12_000,
      },
    },
  },
  server: {
    proxy: { "/api": { target: process.env.TENURE_URL ?? "http://127.0.0.1:8080", ws: true } },
  },
});
