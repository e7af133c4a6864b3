from rankpress.cli import main
from rankpress.pipeline.process import run_and_leave


def run() -> None:
    run_and_leave(main)


if __name__ == "__main__":
    run()
