import HearthBase
import HearthNet
import MediaEngine
import MediaModel

extension ScreenShare {
    package struct CaptureOptions: Sendable {
        package var target = CaptureTarget()
        package var encoder: String?
        package var frameRate = 60
        package var wantsSound = true

        package init() {}
    }

    /// Checks that this machine's screen can be captured and encoded. Nothing is captured until someone watches.
    package static func capturing(_ wanted: CaptureOptions, options: Options, network: Network) async throws -> (
        share: ScreenShare, encoderName: String
    ) {
        let screen = try await SharedScreen.choose(wanted.target)
        let encoder = try await EncoderChoice.find(named: wanted.encoder)
        let capture = try await callLibrary("The desktop") {
            ScreenCapture(screen: screen, encoder: encoder, frameRate: wanted.frameRate, wantsSound: wanted.wantsSound)
        }
        return (ScreenShare(capture, hasSound: capture.hasSound, options: options, network: network), encoder.name)
    }
}
