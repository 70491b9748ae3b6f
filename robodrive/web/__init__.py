"""`robodrive serve`: its pages draw what a `Classroom` describes, and send what was pressed."""
