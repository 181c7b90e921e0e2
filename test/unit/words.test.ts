import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinWords, splitEnvironment, splitWords } from '../../presentation/shellWords';

test('splits as a shell would, and expands nothing', () => {
  expect(splitWords(String.raw` ~x 'a b' $HOME -v a; "" c\ d "e \"f\" \n"g `)).toEqual([
    ...['~x', 'a b', '$HOME', '-v', 'a;', '', 'c d'],
    String.raw`e "f" \ng`,
  ]);
});

test('any words survive being shown and read again', () => {
  const word = fc.string({ unit: fc.constantFrom(...` \t'"\\$a=é`) });
  fc.assert(
    fc.property(
      fc.array(word),
      (words) => void expect(splitWords(joinWords(words))).toEqual(words),
    ),
  );
});

test('names what is wrong', () => {
  expect(() => splitWords(`it's`)).toThrow(`unmatched '`);
  expect(() => splitEnvironment('A=1 B')).toThrow('"B" does not set a variable');
  expect(splitEnvironment(`A='x y' B=c=d C=`)).toEqual({ A: 'x y', B: 'c=d', C: '' });
});
