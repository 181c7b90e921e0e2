import type { Params, Target } from '../../../protocol';
import type { CallContext } from '../context';
import type { BuildStep, Preparation } from '../session/registry';

/** How to start one target. */
export interface Recipe extends Required<Preparation> {
  params: Params<'spawn'>;
  warnings: string[];
  /** Gives what is known only after the build, from the output that a step has captured. */
  afterBuild?: (captured: string) => Promise<Params<'spawn'>> | Params<'spawn'>;
}

/** A target as it is listed, with the way to its recipe. */
export interface Offer {
  target: Target;
  recipe(given: Params<'spawn'>, context: CallContext): Promise<Recipe> | Recipe;
}

export function recipeOf(params: Params<'spawn'> = {}, steps: BuildStep[] = []): Recipe {
  return { params, steps, before: [], after: [], sourceMap: [], warnings: [] };
}
