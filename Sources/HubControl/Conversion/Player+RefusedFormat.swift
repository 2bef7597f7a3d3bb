import HearthBase
import HubCore
import MediaModel

extension Player {
    /// Plays a cue. A player's list of formats may promise too much, so if it refuses the type, it is given the cue
    /// that `alternative` finds. Without one, the refusal is thrown.
    ///
    /// - Returns: The cue that plays.
    func play(
        _ cue: TrackWatch.Cue, isolation: isolated (any Actor)? = #isolation,
        alternative: (_ refusedType: String) async throws -> TrackWatch.Cue?
    ) async throws -> TrackWatch.Cue {
        do {
            try await play(cue.track)
            return cue
        } catch let refusal as Failure where refusal.isAboutFormat {
            let other = await attempt("Finding another format") { try await alternative(cue.track.mimeType ?? "") }
            guard let other else { throw refusal }
            try await play(other.track)
            return other
        }
    }
}
