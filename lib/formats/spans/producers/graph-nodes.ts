import { effectInName, wordsOf } from '@/lib/model/vocabulary';
import type { Operation } from '@/lib/formats/spans/operation';
import { type Span, textAttribute } from '@/lib/formats/spans/span';
import type { SpanNode } from '@/lib/formats/spans/tree';

/*
 * A graph's node, like a function that is traced as a task, is the program's own code, and may act without any tool.
 */

/** A graph's own nodes, and words for those that steer it, ask the user or only work on its state. */
const BUILT_IN =
  /^(__\w+__|agent|model|model_request|tools|(pre|post)_model_hook)$|Middleware\b|\.(before|after)_/;
const STEERING =
  /^(route|router|routing|supervisor|should|decide|classify|grade|ask|human|user|interrupt|approval|confirm|review|wait|format|parse|extract|filter|trim|rank|rerank|aggregate|combine|prepare|init|initialize|start|end|entry|setup|guardrails?|moderate|moderation|(pre|post)process(ing)?|normali[sz]e|saniti[sz]e|join|fallback|greet|greeting)$/;

/** A node that is named for one of these, as `update_state` is, works on the conversation and on nothing outside it. */
const OWN_MATTER =
  /^(state|context|memory|history|summary|prompt|plan|response|answer|input|output|results?)$/;
const OUTWARD = /^(execute|run|apply|deploy|publish|post|share|upload|export|forward|submit)$/;

/** From a node that calls a model, these mean its text. */
const COMPOSING = /^(create|write|make|edit|update|add|run|execute|reply|merge)$/;

const MODEL_API =
  /completions|\/(responses|messages|embeddings|converse|invoke)\b|generateContent|\/api\/(chat|generate)|\/v1\/(traces|logs)/i;
const CHANGING_QUERY = /^\s*(insert|update|delete|merge|replace|drop|truncate|alter)/i;

/** Whether a client's span may have changed something. A graph's checkpoints and a model's requests do not count. */
export function isChangingRequest(span: Span): boolean {
  const method = textAttribute(span, 'http.request.method', 'http.method');
  const url = textAttribute(span, 'url.full', 'http.url');
  const query = textAttribute(span, 'db.query.text', 'db.statement', 'db.operation.name', 'db.operation');
  const message = textAttribute(span, 'messaging.operation.type', 'messaging.operation');
  if (method !== null) return /^(POST|PUT|PATCH|DELETE)$/i.test(method) && !MODEL_API.test(url ?? '');
  if (query !== null) return CHANGING_QUERY.test(query) && !/checkpoint/i.test(query.slice(0, 100));
  return message === 'send' || message === 'publish';
}

const isGraphNode = ({ operation: { name, graphNode, isStep }, parent }: SpanNode): boolean =>
  isStep ?? (name === graphNode && parent?.operation.name !== name);

/** A node that is named for an act is a call, whose outcome no span shows. Any other that may act leaves "not called" open. */
export function markActingNodes(nodes: readonly SpanNode[]): void {
  /** The graph node that each span ran in, with no model or tool in between. */
  const nodeOf = new Map<SpanNode | null, SpanNode>();
  const inside = new Map<SpanNode, Set<Operation['role'] | 'node' | 'request'>>();
  for (const node of nodes) {
    const { role, changesOutside } = node.operation;
    const outer = nodeOf.get(node.parent);
    if (outer)
      inside.get(outer)?.add(isGraphNode(node) ? 'node' : changesOutside && !role ? 'request' : role);
    if (isGraphNode(node)) inside.set(node, new Set());
    const own = isGraphNode(node) ? node : outer;
    if (own && role !== 'model' && role !== 'tool') nodeOf.set(node, own);
  }

  for (const [{ operation }, held] of inside) {
    const { name, role, error, isPaused } = operation;
    if (held.has('request')) operation.blindSpot = 'is a step that sent a change outside any tool';
    if (
      BUILT_IN.test(name) ||
      role === 'tool' ||
      (['tool', 'agent', 'node'] as const).some((one) => held.has(one))
    )
      continue;
    const [words, effect] = [wordsOf(name), effectInName(name)];
    if (effect === 'reads' || STEERING.test(words[0] ?? '')) continue;
    const isInward = words.length === 2 && OWN_MATTER.test(words[1] ?? '') && !OUTWARD.test(words[0] ?? '');
    if (isInward && effect !== 'deletes' && effect !== 'discloses') continue;
    if (held.has('model')) {
      const isAct = effect !== null && role === null && !words.some((word) => COMPOSING.test(word));
      if (isAct) operation.blindSpot ??= 'is a step that is named for an act, and calls no tool';
    } else if (effect !== null && role === null) {
      const succeeded = isPaused || error !== null ? false : null;
      const call = { id: null, tool: name, args: null, result: error, succeeded, waits: isPaused };
      Object.assign(operation, { role: 'tool', call, task: [] });
      if (!isInward) operation.blindSpot ??= 'is a step that acts without a tool';
    } else if (!words.some((word) => STEERING.test(word)))
      operation.blindSpot ??= 'is a step whose own work has no spans';
  }
}
