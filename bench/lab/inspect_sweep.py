"""The same sweep in inspect-ai: an agent with tools, then one judge call for each criterion."""

import asyncio
import json
import sys
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import execute_tools, get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef


@solver
def agent():
    async def solve(state, generate):
        async def read(file_path: str):
            return (Path("tasks") / state.sample_id / "documents" / file_path).read_text()

        async def write(file_path: str, content: str):
            state.store.set(file_path, content)
            return "Written."

        async def finish():
            state.store.set("finished", True)
            return "Finished."

        tools = [
            ToolDef(read, "read", "Read a file.", {"file_path": "The file."}),
            ToolDef(write, "write", "Write a file.", {"file_path": "The file.", "content": "Its text."}),
            ToolDef(finish, "finish", "End the task.", {}),
        ]
        while not state.store.get("finished"):
            state.output = await get_model().generate(state.messages, tools)
            state.messages.append(state.output.message)
            state.messages.extend((await execute_tools(state.messages, tools)).messages)
        return state

    return solve


@scorer(metrics=[mean()])
def rubric():
    async def score(state, target):
        async def judge(criterion):
            reply = await get_model().generate(f"{state.store.get('memo.md')}\n\n{criterion['match_criteria']}")
            return criterion["id"], json.loads(reply.completion)["verdict"]

        verdicts = dict(await asyncio.gather(*map(judge, state.metadata["criteria"])))
        return Score(value=int(set(verdicts.values()) == {"pass"}), metadata=verdicts)

    return score


def sample(path):
    task = json.loads(path.read_text())
    return Sample(task["instructions"], id=path.parent.relative_to("tasks").as_posix(), metadata=task)


samples = [sample(path) for path in sorted(Path("tasks").glob("*/*/task.json"))]
[log] = eval(
    Task(dataset=samples, solver=agent(), scorer=rubric()),
    model="openai-api/scripted/model",
    max_connections=int(sys.argv[1]),
    display="none",
)
for done in log.samples:
    for criterion, verdict in done.scores["rubric"].metadata.items():
        print(f"{done.id} {criterion}={verdict}")
