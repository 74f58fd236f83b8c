import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Assignment } from './Targets';

test('a target is named by its argument, if the call has named ones', () => {
  const text = (argument: string) =>
    renderToStaticMarkup(<Assignment target={{ argument, value: 'a.ts' }} />);
  expect(text('path')).toContain('>path = a.ts<');
  expect(text('')).toContain('>a.ts<');
});
