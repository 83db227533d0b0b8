from mlrd_author.cli import run

if __name__ == "__main__":
    run()
