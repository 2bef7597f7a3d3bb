// A client that imports only BeamKit, and uses the types that the kit takes from other modules.
import BeamKit

func explain(_ error: any Error) -> String? {
    guard let failure = error as? BeamKit.Failure else { return nil }
    return failure.isAboutConnection ? failure.description : failure.hint ?? failure.message
}

func erase(_ failure: Failure) -> any Error & Codable & Equatable & CustomStringConvertible { failure }

func decode(from decoder: any Decoder) throws -> Failure { try Failure(from: decoder) }

func bytes(of frame: BeamKit.VideoFrame) -> [[UInt8]] { frame.isKeyframe ? frame.units : [frame.byteStream] }

func erase(_ frame: VideoFrame) -> any Equatable & Sendable { frame }
