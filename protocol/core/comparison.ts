export const comparisonMethods = {};
