from siteatlas.cli.main import main

raise SystemExit(main())
