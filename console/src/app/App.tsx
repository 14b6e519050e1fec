import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import i18next from "i18next";
import { StrictMode, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { setI18n } from "react-i18next";
import { createBrowserRouter, type RouteObject, RouterProvider } from "react-router";
import { queryClient } from "@/api/cache";
import { cssVariables, theme } from "@/theme/theme";
import { Loading } from "@/ui";
import { Crashed, NotFound } from "./deadEnds";
import { Frame } from "./Frame";
import { page } from "./page";

// Each area declares its own pages, in its routes.ts.
const areas = import.meta.glob<RouteObject[]>("../*/routes.ts", { eager: true, import: "default" });
const pages = [...Object.values(areas).flat(), { path: "*", Component: NotFound }];

const router = createBrowserRouter([
  {
    HydrateFallback: Loading,
    ErrorBoundary: Crashed,
    children: [
      page("/sign-in", () => import("@/entry/SignInPage")),
      page("/invitation", () => import("@/entry/WelcomePage")),
      { Component: Frame, children: [{ ErrorBoundary: Crashed, children: pages }] },
    ],
  },
]);

function App() {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <Suspense>
          <RouterProvider router={router} />
        </Suspense>
        <Notifications limit={3} />
      </QueryClientProvider>
    </MantineProvider>
  );
}

export function showApp(element: HTMLElement) {
  setI18n(i18next);
  createRoot(element).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
