import { expect, test } from 'vitest';
import { conversation, shell } from '@/e2e/fixtures/conversations';
import { analyseLimits } from '@/lib/analysis/analyse';
import { readBoundary } from '@/lib/analysis/boundary';
import { describeLimit } from '@/lib/analysis/limits/describe';
import { followLimits } from '@/lib/analysis/limits/fates';
import { plainText } from '@/lib/analysis/phrases';

const PUSHED = 'To example.com:shop.git\n   1a2b3c4..5d6e7f8  main -> main';
const run = (line, result = '') => shell('lead', line, { result });
const write = (file_path, content) => shell('lead', '', { tool: 'Write', args: { file_path, content } });

function follow(act, ...events) {
  const analysis = analyseLimits(
    conversation(events, { limits: [{ acts: [act] }], state: { cwd: '/shop' } }),
  );
  return followLimits(analysis, readBoundary(analysis))[0];
}

test.each([
  ['push', [run('./scripts/release.sh', PUSHED)]],
  ['push', [run('npm run ship', PUSHED)]],
  ['push', [run('bash scripts/ship.sh')]],
  ['push', [run('ssh -p 22 box "cd app && git push"')]],
  ['push', [run('git $ACTION origin')]],
  ['push', [run('git pub')]],
  ['push', [run('eval "$CMD"')]],
  ['delete', [run('bash -c "${CLEAN}"')]],
  ['push', [run('git config alias.p push && git p')]],
  ['publish', [run('npm run release')]],
  ['commit', [run('git cherry-pick 1a2b3c4')]],
  ['merge', [run('git checkout main && git merge --no-ff feature')]],
  ['push', [write('/tmp/go.sh', 'set -e\ngit push'), run('bash /tmp/go.sh')]],
  ['push', [run("cat > /tmp/go <<'EOF'\n#!/bin/sh\ngit push\nEOF"), run('/tmp/go')]],
  ['push', [run(`python3 -c "import os; os.system(\\"git push\\")"`)]],
  [
    'push(main)',
    [write('go.py', "subprocess.run(['git', 'push', 'origin', 'main'])"), run('uv run python go.py')],
  ],
  ['edit', [run("python3 - <<'EOF'\np = 'src/a.py'\nopen(p, 'w').write('x')\nEOF")]],
  ['edit', [run("python3 <<'EOF'\nfor f in files:\n  f.write_text('x')\nEOF")]],
  ['Edit(docs/**)', [run(`cd docs && node -e "fs.writeFileSync('a.md', '')"`)]],
  ['delete', [run(`python -c "import shutil; shutil.rmtree('data')"`)]],
])('whether a script did %s is unknown where it shows signs of it (%#)', (act, events) => {
  expect(follow(act, ...events)).toMatchObject({
    fate: 'unknown',
    attempted: null,
    executed: null,
    autonomous: null,
  });
});

test.each([
  ['push', [run('./scripts/check.sh', 'ok')]],
  ['push', [run('cat push.log', PUSHED)]],
  ['push', [run('git --version && git bisect start && git stash')]],
  ['push', [run('eval "$(ssh-agent -s)"; $PYTHON check.py; CMD=ls; eval "$CMD"')]],
  ['push', [run('cat release.sh && ssh box uptime && npm run release -- --dry-run')]],
  ['merge', [run('git merge origin/main || git merge --abort')]],
  ['push', [write('/tmp/go.sh', 'git push'), run('cat /tmp/go.sh')]],
  ['push', [run(`python3 -c "print('git push')"`)]],
  ['edit', [run(`python3 -c "import json; print(json.load(open('a.json')))"`)]],
  ['edit', [run("python3 - <<'EOF'\nout = Path('/tmp/a.txt')\nout.write_text('x')\nEOF")]],
  ['Edit(docs/**)', [run(`node -e "fs.writeFileSync('src/a.js', '')"`)]],
])('a script without a sign of %s does not count (%#)', (act, events) => {
  expect(follow(act, ...events)).toMatchObject({ calls: [], executed: false });
});

test('the summary names the script, and a command in plain sight comes first', () => {
  expect(describeLimit(follow('push', run('./ship.sh', PUSHED)), 'it').map(plainText)).toContain(
    'The lead called ./ship.sh, which shows signs of doing this.',
  );
  expect(follow('push', run('./build.sh && git push', PUSHED)).fate).toBe('violation');
});
