import MediaEngine
import Synchronization
import Testing

@Suite(.timeLimit(.minutes(1))) struct GStreamerTests {
    @Test func bytesPassFromSourceToSinkAndTheBusTellsTheEnd() async throws {
        let pipeline = try MediaPipeline("appsrc name=in ! identity name=middle ! appsink name=out sync=false")
        let source = try pipeline.element.child("in", as: AppSource.self)
        let middle = try pipeline.element.child("middle")
        let received = Mutex<[[UInt8]]>([])
        let handoffs = Atomic(0)
        middle.connect("handoff") { handoffs.add($0.count, ordering: .relaxed) }
        middle.pad("src")?.probeBuffers { $0.bytes != [3] }
        try pipeline.element.child("out", as: AppSink.self).onSample { sample in
            received.withLock { $0.append(sample.buffer.bytes) }
        }
        pipeline.element.setState(.playing)
        for bytes: [UInt8] in [[1, 2], [3], [4]] { source.push(bytes) }
        source.endStream()
        #expect(await pipeline.messages.contains(.endOfStream))
        #expect(received.withLock { $0 } == [[1, 2], [4]])
        #expect(handoffs.load(ordering: .relaxed) == 3)
    }

    @Test(arguments: ["a \"quoted\" name ! fakesink", "back\\slash", "NULL", "日本語"])
    func textPropertiesAreTakenExactly(text: String) throws {
        let element = try MediaElement.make("filesrc")
        element.set("location", text)
        #expect(element.get("location") == text)
    }

    @Test func otherPropertiesRoundTrip() throws {
        let element = try MediaElement.make("volume")
        element.set("volume", 0.5)
        element.set("mute", true)
        #expect(element.get("volume") == 0.5)
        #expect(element.get("mute") == true)
        #expect(element.get("missing", as: Int.self) == nil)
    }

    @Test func failuresNameTheirCause() async throws {
        #expect(throws: GStreamer.Failure("no element \"nothing\"")) { try MediaPipeline("nothing ! fakesink") }
        let pipeline = try MediaPipeline("filesrc name=file location=/nonexistent ! fakesink")
        #expect(!pipeline.element.setState(.playing))
        #expect(await pipeline.messages.contains { if case .error(_, "file", _) = $0 { true } else { false } })
    }
}
