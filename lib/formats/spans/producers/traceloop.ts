import { messagesIn } from '@/lib/formats/chat/messages';
import { decoded, fieldsOf, jsonValue } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { callOf, taskIn } from '@/lib/formats/spans/operation';
import { attribute, textAttribute } from '@/lib/formats/spans/span';
import type { Producer } from './index';

/** Decorators record a function's parameters, and the LangChain callback its own. */
function givenIn(input: unknown): unknown {
  const { args, kwargs, inputs, input_str: text } = fieldsOf(decoded(input));
  if (!isRecord(kwargs)) return input;
  if (!Array.isArray(args)) return inputs ?? text;
  if (args.length === 0) return kwargs;
  return args.length === 1 && Object.keys(kwargs).length === 0 ? args[0] : { args, ...kwargs };
}

function answerIn(output: unknown): unknown {
  const value = jsonValue(output);
  return isRecord(value) && 'kwargs' in value && 'output' in value ? value.output : value;
}

/** Traceloop's OpenLLMetry: its decorators, and its instrumentations of other frameworks. */
export const traceloop: Producer = {
  read(span, { role, agent, call, output }) {
    const kind = textAttribute(span, 'traceloop.span.kind');
    const name = textAttribute(span, 'traceloop.entity.name');
    const given = givenIn(attribute(span, 'gen_ai.tool.call.arguments', 'traceloop.entity.input'));
    const answer = answerIn(attribute(span, 'gen_ai.tool.call.result', 'traceloop.entity.output'));
    const isWrapped = call && isRecord(fieldsOf(call.args).kwargs) && 'input_str' in fieldsOf(call.args);
    if (kind === 'tool' || isWrapped) {
      const tool =
        textAttribute(span, 'gen_ai.tool.name') ?? name ?? span.name.replace(/^execute_tool |\.tool$/g, '');
      return { role: 'tool', call: callOf(span, given, answer, tool) };
    }
    if (kind === null || role === 'model') return undefined;
    const own = { name: name ?? span.name, task: taskIn(given) };
    // Only a decorator records `args`. LangChain's callback calls every runnable a task.
    if (kind === 'task' && Array.isArray(fieldsOf(decoded(attribute(span, 'traceloop.entity.input'))).args))
      return { ...own, isStep: true };
    if (kind !== 'agent') return kind === 'workflow' && role === null ? { ...own, role: 'team' } : own;
    return {
      ...own,
      role: 'agent',
      // An inner agent inherits the outer one's `gen_ai.agent.name`.
      agent: name ?? agent ?? span.name.replace(/\.agent$/, ''),
      output: output.length === 0 && typeof answer === 'string' ? messagesIn(answer, 'agent') : output,
    };
  },
};
