/** What the files round a source say about how it will be built. */
export interface Facts {
  /** Where its helper goes, and the folder whose sources share that. */
  helper: { folder: string; serves: string };
  /** Its package lets a bundler drop an import whose names nothing uses. */
  dropsBareImports: boolean;
  /** It may be compiled to ES5, which is TypeScript 5's default. */
  mayTargetEs5: boolean;
  /** It may be compiled with `isolatedDeclarations`. */
  isolatesDeclarations: boolean;
}
