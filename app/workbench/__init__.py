"""The workbench: data → features → split → models → results."""

from app.workbench.workbench import Workbench as Workbench
