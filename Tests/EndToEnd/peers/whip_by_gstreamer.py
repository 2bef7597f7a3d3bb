"""Sends a picture and a tone by WHIP with GStreamer's webrtcbin, and trickles its candidates by PATCH.

Usage: whip_by_gstreamer.py URL TOKEN PICTURE.png H264|VP8
"""

import queue
import re
import sys
import threading
from http.client import HTTPResponse
from urllib.parse import urljoin
from urllib.request import Request, urlopen

import gi

for library in ("Gst", "GstSdp", "GstWebRTC"):
    gi.require_version(library, "1.0")
from gi.repository import Gst, GstSdp, GstWebRTC  # noqa: E402

ENCODERS = {
    "H264": "openh264enc ! rtph264pay config-interval=-1 aggregate-mode=zero-latency",
    "VP8": "vp8enc deadline=1 target-bitrate=1000000 ! rtpvp8pay picture-id-mode=15-bit",
}


def send(method: str, url: str, token: str, body: str, headers: dict[str, str]) -> HTTPResponse:
    return urlopen(Request(url, body.encode(), headers | {"Authorization": f"Bearer {token}"}, method=method))


def ask(element: Gst.Element, signal: str, argument: object) -> Gst.Promise:
    promise = Gst.Promise.new()
    element.emit(signal, argument, promise)
    promise.wait()
    return promise


def main(url: str, token: str, picture: str, codec: str) -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(f"""
        webrtcbin name=peer bundle-policy=max-bundle
        filesrc location={picture} ! pngdec ! videoconvert ! video/x-raw,format=I420,colorimetry=bt601
            ! imagefreeze is-live=true ! video/x-raw,framerate=15/1 ! {ENCODERS[codec]}
            ! application/x-rtp,media=video,encoding-name={codec},payload=96 ! peer.
        audiotestsrc is-live=true freq=1000 ! audio/x-raw,rate=48000,channels=2 ! opusenc ! rtpopuspay
            ! application/x-rtp,media=audio,encoding-name=OPUS,payload=111 ! peer.""")
    peer = pipeline.get_by_name("peer")
    # Or libnice would look for a router to map a port on.
    ice = peer.get_property("ice-agent")
    ice.get_property("agent").set_property("upnp", False)
    for index in range(2):
        peer.emit("get-transceiver", index).set_property("direction", GstWebRTC.WebRTCRTPTransceiverDirection.SENDONLY)
    is_ready, candidates = threading.Event(), queue.Queue[str]()
    peer.connect("on-negotiation-needed", lambda _: is_ready.set())
    peer.connect("on-ice-candidate", lambda _, index, candidate: candidates.put(candidate))
    pipeline.set_state(Gst.State.PLAYING)
    is_ready.wait()

    promise = ask(peer, "create-offer", None)
    created = promise.get_reply()
    offer = created.get_value("offer")
    text = offer.sdp.as_text()
    ask(peer, "set-local-description", offer)
    reply = send("POST", url, token, text, {"Content-Type": "application/sdp"})
    _, answer = GstSdp.SDPMessage.new_from_text(reply.read().decode())
    ask(peer, "set-remote-description", GstWebRTC.WebRTCSessionDescription.new(GstWebRTC.WebRTCSDPType.ANSWER, answer))

    outline = "".join(re.findall(r"^(?:m=|a=mid:|a=ice-ufrag:|a=ice-pwd:).*\n", text.split("m=audio")[0], re.M))
    headers = {"Content-Type": "application/trickle-ice-sdpfrag", "If-Match": reply.headers["ETag"]}
    while True:
        fragment = f"{outline}a={candidates.get()}\r\n"
        print("PATCH", send("PATCH", urljoin(url, reply.headers["Location"]), token, fragment, headers).status)


main(*sys.argv[1:])
