// Every colour of the console. Each tone has AA contrast on the surfaces and on its own wash.

import { useComputedColorScheme } from "@mantine/core";

const light = {
  paper: "#f6f5f1",
  surface: "#ffffff",
  surfaceSunken: "#efeee8",
  line: "#e1dfd6",
  lineStrong: "#8c918c",
  ink: "#182322",
  inkSoft: "#586361",
  inkFaint: "#6f7876",
  accent: "#0a6b62",
  accentWash: "#e0f1ed",
  neutral: "#535e5c",
  neutralWash: "#ecece6",
  info: "#1b5aa8",
  infoWash: "#e5eefa",
  success: "#17693a",
  successWash: "#e1f3e6",
  warning: "#8f4a00",
  warningWash: "#fdeedb",
  danger: "#b0261e",
  dangerWash: "#fdeae7",
  loan: "#6539c4",
  loanWash: "#efe9fc",
  idle: "#7d5a00",
  idleWash: "#fbf0c8",
  onGroup: "#ffffff",
  rail: "#0e2826",
  railInk: "#e4efec",
  railInkSoft: "#94b3ae",
  railAccent: "#6fd8c9",
};

const dark: typeof light = {
  ...light,
  paper: "#0f1514",
  surface: "#171f1e",
  surfaceSunken: "#212b2a",
  line: "#2b3735",
  lineStrong: "#657370",
  ink: "#e7ecea",
  inkSoft: "#a0adaa",
  inkFaint: "#859290",
  accent: "#5ccfc0",
  accentWash: "#143733",
  neutral: "#b0bbb8",
  neutralWash: "#283331",
  info: "#8dbcf7",
  infoWash: "#182c45",
  success: "#78d69b",
  successWash: "#153322",
  warning: "#f5b572",
  warningWash: "#3a2812",
  danger: "#fa9c93",
  dangerWash: "#40201d",
  loan: "#c0a9fb",
  loanWash: "#2d2449",
  idle: "#edcb63",
  idleWash: "#372e10",
  onGroup: "#0f1514",
  rail: "#0b1d1b",
};

// None is near violet or amber, which mean a loan and an idle card.
// prettier-ignore
const groupColors = {
  light: ["#0d7a70", "#66701a", "#b83a6b", "#2f7d32", "#80583c", "#0e7196", "#56657d", "#bd501c", "#a12f35", "#1f69c2"],
  dark: ["#4cc7b8", "#bcc65e", "#f291b6", "#84d186", "#d1aa8c", "#62c3e6", "#a6b4cc", "#f7a072", "#f28b8b", "#72b2f7"],
};

export type Tone = "neutral" | "info" | "success" | "warning" | "danger" | "loan" | "idle";
type Scheme = "light" | "dark";

// Kept, or a group's colour would depend on the page that was opened first.
const slotsKey = "tenure-group-colors";
const slots = new Map<string, number>(JSON.parse(localStorage.getItem(slotsKey) ?? "[]"));

// A group's name picks its colour. It takes the next free one sooner than share with another.
function slotOf(group: string): number {
  let slot = slots.get(group);
  if (slot === undefined) {
    const count = groupColors.light.length;
    const taken = new Set(slots.values());
    slot =
      [...group].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0) % count;
    while (taken.size < count && taken.has(slot)) slot = (slot + 1) % count;
    slots.set(group, slot);
    if (taken.size < count) localStorage.setItem(slotsKey, JSON.stringify([...slots]));
  }
  return slot;
}

export function colorOfSlot(slot: number): string {
  return `var(--group-${slot % groupColors.light.length})`;
}

export function groupColor(group: string): string {
  return colorOfSlot(slotOf(group));
}

function paletteOf(scheme: Scheme, colors: typeof light) {
  const slot = (index: number) => groupColors[scheme][index % groupColors[scheme].length] as string;
  return { ...colors, slot, group: (name: string) => slot(slotOf(name)) };
}

const palettes = { light: paletteOf("light", light), dark: paletteOf("dark", dark) };

/** Plain values, for a canvas, which cannot read CSS variables. */
export function usePalette() {
  return palettes[useComputedColorScheme("light", { getInitialValueInEffect: false })];
}

/** `surfaceSunken` becomes `--surface-sunken`. */
export function colorVariables(scheme: Scheme): Record<string, string> {
  const dashed = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return Object.fromEntries([
    ...Object.entries({ light, dark }[scheme]).map(([name, color]) => [`--${dashed(name)}`, color]),
    ...groupColors[scheme].map((color, slot) => [`--group-${slot}`, color]),
  ]);
}
