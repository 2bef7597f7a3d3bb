import HearthBase

/// What every call throws, unless it is cancelled.
public typealias Failure = HearthBase.Failure

/// The ways in which a Roku says no, worded for its owner.
package enum RokuFailure {
    package static let changeSetting =
        "On the TV, set Settings > System > Advanced system settings > Control by mobile apps > Network access "
        + "to Enabled."

    package static let limited = Failure(
        .refused, "The Roku refused, because \"Control by mobile apps\" is set to Limited.", hint: changeSetting)
    package static let disabled = Failure(
        .refused, "\"Control by mobile apps\" is set to Disabled on the Roku, so nothing was sent.", hint: changeSetting
    )
    package static let notFound = Failure(
        .notFound, "The Roku does not have that app or feature.", hint: "Check the list of its apps.")
    package static let unconfirmed = Failure(
        .disconnected, "The Roku stopped answering. The command may have arrived, so it was not sent again.",
        hint: "Look at the screen, and repeat the command if nothing happened.")

    static func malformed(_ reason: String) -> Failure {
        Failure(.refused, "The Roku's reply cannot be read: \(reason).", hint: "Restart it if this repeats.")
    }

    /// Throws what a status stands for, unless that is success.
    static func check(_ status: Int) throws(Failure) {
        switch status {
        case 200..<300: return
        case 401: throw disabled
        case 403: throw limited
        case 404: throw notFound
        case 400: throw Failure(.refused, "The Roku does not know that key or value.", hint: "It may need an update.")
        default: throw Failure(.refused, "The Roku answered with status \(status).", hint: "Try again in a moment.")
        }
    }
}
