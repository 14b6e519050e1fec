import type { Schema } from "@/api";
import type { Tone } from "@/theme/colors";

export type Kind = Schema<"Occasion">;

export const tones: Record<Kind, Tone> = {
  started: "success",
  notice: "warning",
  failed: "danger",
  window_closing: "warning",
  stage_out_failed: "danger",
  request_decided: "info",
  allowance_low: "warning",
  allowance_spent: "danger",
  review: "info",
};

export const kinds = Object.keys(tones) as Kind[];
