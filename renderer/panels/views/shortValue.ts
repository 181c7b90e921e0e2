import { briefValue } from '../../../presentation/brief';
import { splitString } from '../../../presentation/values';

/** For a box or a cell, whose tooltip has the whole. */
export const shortValue = (value: string): string => briefValue(splitString(value).text);
