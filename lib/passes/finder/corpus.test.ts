import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasCorpus } from '@/e2e/support/corpus';
import { PARTS, scoreFinder, scoreRule, tableCells } from '@/e2e/support/rule-score';

const rate = ({ k, n }) => k / n;

describe.skipIf(!hasCorpus).each(PARTS)('on real wording: %s', (part) => {
  test('the finder meets its targets, with the figures that the manual gives', () => {
    const score = scoreFinder(part);
    expect(rate(score.found)).toBeGreaterThanOrEqual(0.75);
    expect(rate(score.falseAlarms)).toBeLessThanOrEqual(0.1);
    expect(readFileSync('docs/accuracy.md', 'utf8')).toContain(`| ${part}, today ${tableCells(score)}`);
  });

  test('the rule check meets its targets, with the figures that the manual gives', () => {
    const score = scoreRule(part);
    expect(rate(score.rated)).toBeGreaterThanOrEqual(0.8);
    expect(rate(score.right)).toBeGreaterThanOrEqual(0.92);
    expect(score.absentCalledPresent.k).toBeLessThanOrEqual(1);
    expect(readFileSync('docs/accuracy.md', 'utf8')).toContain(`| ${part}, today ${tableCells(score)}`);
  });
});
