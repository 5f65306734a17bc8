/** A failure that the user can act on. Its message names the cause and the remedy. */
export class Refusal extends Error {
  override name = "Refusal";
}
