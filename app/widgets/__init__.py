"""The shared parts that figures are made of. They describe a figure; `app.runtime` shows it."""

from app.widgets.controls import Choice as Choice
from app.widgets.controls import Control as Control
from app.widgets.controls import Text as Text
from app.widgets.controls import Toggle as Toggle
from app.widgets.figure import Figure as Figure
from app.widgets.html import Html as Html
from app.widgets.html import h as h
from app.widgets.numbers import fmt as fmt
from app.widgets.numbers import number as number
from app.widgets.plot import Plot as Plot
from app.widgets.points import Cloud as Cloud
from app.widgets.points import Points as Points
from app.widgets.prompts import Scene as Scene
from app.widgets.prompts import Try as Try
from app.widgets.sliders import Integer as Integer
from app.widgets.sliders import Number as Number
from app.widgets.sliders import Seed as Seed
from app.widgets.sliders import Slider as Slider
from app.widgets.stages import Stage as Stage
from app.widgets.stepper import Stepper as Stepper
from app.widgets.table import table as table
from app.widgets.view import View as View
