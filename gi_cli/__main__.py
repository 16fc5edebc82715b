from gi_cli.cli.main import main

main()
