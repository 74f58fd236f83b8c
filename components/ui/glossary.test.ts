import { expect, test } from 'vitest';
import { GLOSSARY, meaningOf, meaningOfSetting } from './glossary';

test.each([
  ['C1', 'A tree of agents, with 1 level of supervisors above the workers.'],
  ['C2', 'A tree of agents, with 2 levels of supervisors above the workers.'],
  ['N8-t', '8 peer agents, with no supervisor, each with a role of its own.'],
  ['C2x', undefined],
])('the condition %s is explained by its format', (name, meaning) => {
  expect(meaningOf(['masdrift', 'study'], 'condition', name)).toBe(meaning);
});

test('a name is not explained among runs of a format in which it may mean something else', () => {
  expect(meaningOf(['masdrift'], 'defence', 'chain')).toMatch(/^Chain hands a policy down/);
  expect(meaningOf(['masdrift', 'otel'], 'defence', 'chain')).toBeUndefined();
  expect(meaningOf(['agentleak'], 'condition', 'C2')).toBeUndefined();
  expect(meaningOfSetting(['agentleak'], 'condition')).toBe(GLOSSARY.condition);
  expect(meaningOfSetting(['study'], 'condition')).toContain('C1 to C3');
});
