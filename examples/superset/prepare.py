"""Create Superset's database and its user `admin`, and import the dashboard. Run by Superset's Python."""

import os
from pathlib import Path

import flask
import flask_migrate
import yaml
from superset.app import create_app

BUNDLE = Path(__file__).parent / "dashboard"

with create_app().app_context():
    # Superset's models can be imported only once its app exists.
    from superset import appbuilder, security_manager
    from superset.commands.dashboard.importers.v1 import ImportDashboardsCommand

    flask_migrate.upgrade()
    appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()
    role, password = security_manager.find_role("Admin"), os.environ["RECSYS_SUPERSET_PASSWORD"]
    flask.g.user = security_manager.add_user("admin", "Admin", "", "admin@localhost", role, password)

    files = {path.relative_to(BUNDLE).as_posix(): path.read_text() for path in BUNDLE.rglob("*.yaml")}
    database = yaml.safe_load(files["databases/recsys.yaml"])
    database["sqlalchemy_uri"] = f"duckdb:///{os.environ['RECSYS_DB']}"
    files["databases/recsys.yaml"] = yaml.safe_dump(database)
    ImportDashboardsCommand(files).run()
