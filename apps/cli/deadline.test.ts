import { expect, test } from 'vitest';
import { deadlineOf } from './deadline.ts';

const now = new Date(2030, 0, 31, 12).getTime();

test.each([
  ['15m', now + 900_000],
  [' 2 H', now + 7_200_000],
  ['18:30', new Date(2030, 0, 31, 18, 30).getTime()],
  ['9:05', new Date(2030, 1, 1, 9, 5).getTime()],
  ['2030-01-31 18:30', new Date(2030, 0, 31, 18, 30).getTime()],
  ['2030-01-31T18:30+02:00', Date.UTC(2030, 0, 31, 16, 30)],
])('%j is a deadline', (text, at) => {
  expect(deadlineOf(text, now)).toBe(at);
});

test.each(['15', '2 fortnights', '01/02/2030', '2030-01-31', '25:00'])('%j is refused', (text) => {
  expect(() => deadlineOf(text, now)).toThrow('Give a span');
});
