import QueuePage from "./QueuePage";

// It comes with the frame, since it must draw within a second of a first visit.
export default [{ path: "/queue", Component: QueuePage }];
