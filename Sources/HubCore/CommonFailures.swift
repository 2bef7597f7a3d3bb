import HearthBase

/// What more than one feature reports in the same words.
extension Failure {
    package static let nothingQueued = Failure(
        .conflict, "Its queue is empty.", hint: "Start something with `hearthcast play`.")

    package static let nothingToSeek = Failure(
        .conflict, "Nothing is playing.", hint: "Start it with `hearthcast play --at TIME`.")

    package static let soundNotFetched = Failure(
        .timeout, "It is not fetching the sound.", hint: "`hearthcast doctor` looks for the cause.")

    package static let mayNotNameFiles = Failure(
        .forbidden, "Only the command line can name files on the hub's machine.")
}
