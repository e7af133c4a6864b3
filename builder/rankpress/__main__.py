from rankpress.cli import main as run

if __name__ == "__main__":
    run()
