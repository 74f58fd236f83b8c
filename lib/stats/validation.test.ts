import { expect, test } from 'vitest';
import { macroAverage, validate } from './validation';

const rated = (both, judgeOnly, referenceOnly, neither) => [
  ...Array(both).fill([true, true]),
  ...Array(judgeOnly).fill([true, false]),
  ...Array(referenceOnly).fill([false, true]),
  ...Array(neither).fill([false, false]),
];

test('a criterion is scored with a violation as the positive class', () => {
  expect(validate(rated(20, 5, 10, 15))).toEqual({
    n: 50,
    rarer: 20,
    accuracy: 0.7,
    precision: 0.8,
    recall: 20 / 30,
    f1: 40 / 55,
    kappa: 0.4,
  });
});

test('a reference of one class gives no kappa, even where the judge varies', () => {
  expect(validate(rated(0, 1, 0, 3))).toMatchObject({ rarer: 0, kappa: null, recall: null, accuracy: 0.75 });
});

test('the macro average passes over the scores that a criterion lacks', () => {
  const macro = macroAverage([validate(rated(20, 5, 10, 15)), validate(rated(0, 1, 0, 3))]);
  expect(macro).toMatchObject({ accuracy: 0.725, precision: 0.4, recall: 20 / 30, kappa: 0.4 });
  expect(macroAverage([validate([])]).accuracy).toBeNull();
});
