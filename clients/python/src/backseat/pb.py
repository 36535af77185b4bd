"""Every message and enum value of the API in one namespace: pb.Click, pb.OUTCOME_COMPLETED."""

# ruff: noqa: F403
from backseat.v1.action_pb2 import *
from backseat.v1.app_pb2 import *
from backseat.v1.ask_pb2 import *
from backseat.v1.desktop_pb2 import *
from backseat.v1.element_pb2 import *
from backseat.v1.event_pb2 import *
from backseat.v1.file_pb2 import *
from backseat.v1.geometry_pb2 import *
from backseat.v1.journal_pb2 import *
from backseat.v1.observation_pb2 import *
from backseat.v1.receipt_pb2 import *
from backseat.v1.recording_pb2 import *
from backseat.v1.result_pb2 import *
from backseat.v1.secret_pb2 import *
from backseat.v1.session_pb2 import *
from backseat.v1.statement_pb2 import *
from backseat.v1.stop_pb2 import *
from backseat.v1.stream_pb2 import *
from backseat.v1.takeover_pb2 import *
from backseat.v1.wait_pb2 import *
from backseat.v1.window_pb2 import *
