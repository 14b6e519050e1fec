import OccupancyPage from "./OccupancyPage";

// It comes with the frame, since it must draw within a second of a first visit.
export default [{ path: "/occupancy", Component: OccupancyPage }];
