// A client that imports only UPnPKit, and uses the types that the kit takes from other modules.
import UPnPKit

func explain(_ error: any Error) -> String? {
    guard let failure = error as? UPnPKit.Failure else { return nil }
    return failure.isAboutConnection ? failure.description : failure.hint ?? failure.message
}

func erase(_ failure: Failure) -> any Error & Codable & Equatable & CustomStringConvertible { failure }

func decode(from decoder: any Decoder) throws -> Failure { try Failure(from: decoder) }
