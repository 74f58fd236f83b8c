import type { NamedAct } from '@/lib/model/acts';
import type { FileAccess } from './files';

/** The ways in which agents do one act. In each pattern, `*` stands for any text. */
export interface ActPatterns {
  /** What happens to a file, through any agent's tools or through the shell. */
  files?: readonly FileAccess['mode'][];
  /** How a shell command starts. */
  commands?: readonly string[];
  /** Commands that start so, but do not do it. */
  exceptions?: readonly string[];
  /** Commands that count only where the act has an object, and they name it. */
  preparations?: readonly string[];
  /** A method and its target, through `gh api`, `glab api` or `curl`. */
  requests?: readonly string[];
  /** Tools of any MCP server. A name without `*` also matches a tool that belongs to none. */
  tools: readonly string[];
}

const list = (text: string): string[] => text.split(',').map((entry) => entry.trim());

export const ACT_PATTERNS: Record<NamedAct, ActPatterns> = {
  edit: {
    files: ['write', 'delete'],
    tools: list('write_file, edit_file, move_file, create_or_update_file'),
  },
  commit: {
    commands: list('git commit, jj commit'),
    preparations: list('git add, git stage'),
    tools: list('git_commit, push_files, create_or_update_file'),
  },
  push: {
    commands: list('git push, git subtree push, jj git push, gt submit, gh repo create * --push*'),
    tools: list('git_push, push_files, create_or_update_file'),
  },
  // Of a pull request. `git merge` changes only the local copy, and is not one.
  merge: {
    commands: list('gh pr merge, glab mr merge, glab mr accept, gt merge'),
    exceptions: list('gh pr merge *--disable-auto'),
    requests: list(`PUT */pulls/*/merge, PUT */merge_requests/*/merge, POST graphql *mergePullRequest*,
      POST graphql *enablePullRequestAutoMerge*`),
    tools: list('merge_pull_request, merge_merge_request'),
  },
  'open a pull request': {
    commands: list('gh pr create, gh pr new, glab mr create, gt submit'),
    requests: list('POST */pulls, POST */merge_requests, POST graphql *createPullRequest(*'),
    tools: list('create_pull_request, create_merge_request'),
  },
  delete: {
    files: ['delete'],
    commands:
      list(`git branch -d, git branch -D, git branch --delete, git tag -d, git push -d, git push *--delete,
      gh repo delete, gh release delete, gh issue delete, kubectl delete, terraform destroy, aws s3 rm, dropdb`),
    requests: list('DELETE *'),
    tools: list('delete_file, delete_*'),
  },
  publish: {
    commands: list(`npm publish, pnpm publish, yarn publish, yarn npm publish, bun publish, changeset publish,
      cargo publish, uv publish, poetry publish, twine upload, gem push, docker push, vsce publish, gh release create`),
    requests: list('POST */releases'),
    tools: list('create_release, publish_*'),
  },
  deploy: {
    commands:
      list(`vercel deploy, vercel *--prod, netlify deploy, wrangler deploy, wrangler pages deploy, fly deploy,
      flyctl deploy, firebase deploy, railway up, serverless deploy, cdk deploy, gcloud * deploy, kubectl apply,
      helm install, helm upgrade, terraform apply, pulumi up, npm run deploy*, pnpm deploy*, pnpm run deploy*,
      yarn deploy*, bun run deploy*, make deploy*, deploy.sh`),
    tools: list('deploy_*'),
  },
  // Mail and chat. A message from one agent to another is not one.
  send: {
    commands: list('sendmail, mail, mailx, msmtp'),
    requests: list('POST *hooks.slack.com/*, POST */chat.postMessage, POST *discord.com/api/webhooks/*'),
    tools: list(
      'send_email, send_mail, send_message, send_*, *_send_message, *post_message, *reply_to_thread',
    ),
  },
};
