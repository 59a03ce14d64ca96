import sys

from gpuca.cli import main

sys.exit(main())
