import sys


def run() -> None:
    try:
        from proxy.cli.main import main
    except KeyboardInterrupt:  # from here on, Typer ends quietly by itself
        sys.exit(130)
    main()


if __name__ == "__main__":
    run()
