#include <endian.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>
#include <math.h>
#include <strings.h>

#include "CProbe.h"
#include "lazy.h"

struct hc_media {
    AVFormatContext *format;
    AVPacket *packet;
};

bool hc_probe_load(void) {
    if (!load(LIB_AVFORMAT)) return false;
    DL(av_log_set_level)(AV_LOG_QUIET);
    return true;
}

/// The first frames are decoded only to learn their format, so the costly steps are left out.
static int find_streams(AVFormatContext *format) {
    unsigned count = format->nb_streams;
    AVDictionary **options = calloc(count + 1, sizeof *options);
    if (!options) return AVERROR(ENOMEM);
    for (unsigned i = 0; i < count; i++) {
        DL(av_dict_set)(&options[i], "skip_loop_filter", "all", 0);
        DL(av_dict_set)(&options[i], "skip_frame", "nokey", 0);
    }
    int status = DL(avformat_find_stream_info)(format, options);
    for (unsigned i = 0; i < count; i++) DL(av_dict_free)(&options[i]);
    free(options);
    return status;
}

hc_media *hc_media_open(const char *location, const char *const *options, int *error) {
    *error = AVERROR(ENOMEM);
    hc_media *media = calloc(1, sizeof *media);
    if (!media) return NULL;
    AVDictionary *settings = NULL;
    for (; *options; options += 2) DL(av_dict_set)(&settings, options[0], options[1], 0);
    media->packet = DL(av_packet_alloc)();
    if (media->packet) *error = DL(avformat_open_input)(&media->format, location, NULL, &settings);
    DL(av_dict_free)(&settings);
    if (*error >= 0) *error = find_streams(media->format);
    if (*error >= 0) return media;
    hc_media_close(media);
    return NULL;
}

void hc_media_close(hc_media *media) {
    DL(avformat_close_input)(&media->format);
    DL(av_packet_free)(&media->packet);
    free(media);
}

bool hc_error_is_about_data(int error) {
    return error == AVERROR_INVALIDDATA || error == AVERROR_EOF || error == AVERROR(EINVAL) || error == -1;
}

void hc_describe_error(int error, char *text, int capacity) { DL(av_strerror)(error, text, capacity); }

static const char *tag(const AVDictionary *tags, const char *name) {
    const AVDictionaryEntry *entry = DL(av_dict_get)(tags, name, NULL, 0);
    return entry ? entry->value : NULL;
}

hc_summary hc_media_summary(const hc_media *media) {
    const AVFormatContext *format = media->format;
    return (hc_summary){
        .container = format->iformat->name,
        .title = tag(format->metadata, "title"),
        .duration = format->duration > 0 ? (double)format->duration / AV_TIME_BASE : 0,
        .duration_is_guess = format->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE,
        .bits_per_second = format->bit_rate,
        .size = format->pb ? DL(avio_size)(format->pb) : 0,
        .stream_count = (int)format->nb_streams,
        .chapter_count = (int)format->nb_chapters,
    };
}

hc_tag hc_media_tag(const hc_media *media, int stream, int number) {
    const AVDictionary *tags = stream < 0 ? media->format->metadata : media->format->streams[stream]->metadata;
    const AVDictionaryEntry *entry = NULL;
    for (int passed = 0; passed <= number; passed++) {
        entry = DL(av_dict_get)(tags, "", entry, AV_DICT_IGNORE_SUFFIX);
        if (!entry) return (hc_tag){0};
    }
    return (hc_tag){.name = entry->key, .value = entry->value};
}

hc_chapter hc_media_chapter(const hc_media *media, int number) {
    const AVChapter *chapter = media->format->chapters[number];
    return (hc_chapter){
        .title = tag(chapter->metadata, "title"),
        .artist = tag(chapter->metadata, "artist"),
        .start = (double)chapter->start * av_q2d(chapter->time_base),
    };
}

/// ID3, FLAC and ASF give a picture's type, APE names it in a tag, and Matroska has the file's name.
static bool is_front_cover(const AVStream *stream) {
    const char *type = tag(stream->metadata, "comment"), *name = tag(stream->metadata, "filename");
    return (type && strcasecmp(type, "Cover (front)") == 0) || tag(stream->metadata, "Cover Art (Front)") ||
           (name && (strncasecmp(name, "cover.", 6) == 0 || strncasecmp(name, "front.", 6) == 0));
}

/// Many taggers leave the front cover without a type.
static bool is_untyped_cover(const AVStream *stream) {
    const char *type = tag(stream->metadata, "comment");
    return !type || strcasecmp(type, "Other") == 0;
}

/// Version 7 of ffmpeg keeps a stream's side data with its codec's parameters.
static const void *side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t least_size) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    const AVPacketSideData *all = stream->codecpar->coded_side_data;
    int count = stream->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *all = stream->side_data;
    int count = stream->nb_side_data;
#endif
    for (int i = 0; i < count; i++)
        if (all[i].type == type && all[i].size >= least_size) return all[i].data;
    return NULL;
}

static uint64_t programs_of(const AVFormatContext *format, int index) {
    uint64_t programs = 0;
    for (unsigned number = 0; number < format->nb_programs && number < 64; number++)
        for (unsigned i = 0; i < format->programs[number]->nb_stream_indexes; i++)
            if ((int)format->programs[number]->stream_index[i] == index) programs |= UINT64_C(1) << number;
    return programs;
}

/// FairPlay and Audible go by the codec's tag, Matroska and Windows Media by tags, and the rest by side data.
static bool is_encrypted(const AVFormatContext *format, const AVStream *stream) {
    uint32_t code = stream->codecpar->codec_tag;
    return code == MKTAG('d', 'r', 'm', 's') || code == MKTAG('d', 'r', 'm', 'i') ||
           code == MKTAG('a', 'a', 'v', 'd') || tag(stream->metadata, "enc_key_id") ||
           tag(format->metadata, "encryption") || side_data(stream, AV_PKT_DATA_ENCRYPTION_INIT_INFO, 0);
}

/// Version 7 of ffmpeg cuts off the edges that the container marks, so the picture is as large as what remains.
static void subtract_crop(const AVStream *stream, hc_stream *facts) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(61, 7, 100)
    const uint32_t *edges = side_data(stream, AV_PKT_DATA_FRAME_CROPPING, 4 * sizeof *edges);
    if (!edges) return;
    int64_t height = (int64_t)facts->height - le32toh(edges[0]) - le32toh(edges[1]);
    int64_t width = (int64_t)facts->width - le32toh(edges[2]) - le32toh(edges[3]);
    if (height <= 0 || width <= 0) return;
    facts->height = (int)height;
    facts->width = (int)width;
#endif
}

static void describe_picture(AVFormatContext *format, AVStream *stream, hc_stream *facts) {
    const AVCodecParameters *codec = stream->codecpar;
    const AVPixFmtDescriptor *pixels = DL(av_pix_fmt_desc_get)(codec->format);
    facts->pixel_format = pixels ? pixels->name : NULL;
    facts->depth = pixels ? pixels->comp[0].depth : 0;
    facts->primaries = DL(av_color_primaries_name)(codec->color_primaries);
    facts->transfer = DL(av_color_transfer_name)(codec->color_trc);
    facts->pixel_aspect = av_q2d(DL(av_guess_sample_aspect_ratio)(format, stream, NULL));
    facts->frame_rate = av_q2d(stream->avg_frame_rate);
    double guess = av_q2d(DL(av_guess_frame_rate)(format, stream, NULL));
    // An average is the better figure only where frames come unevenly, and AVI's counts empty frames too.
    if (!(facts->frame_rate > 0) || guess < facts->frame_rate * 1.1) facts->frame_rate = guess;
    facts->is_interlaced = codec->field_order > AV_FIELD_PROGRESSIVE;
    facts->reorders_frames = codec->video_delay > 0;
    subtract_crop(stream, facts);
    const int32_t *matrix = side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, 9 * sizeof *matrix);
    if (!matrix) return;
    facts->rotation = -DL(av_display_rotation_get)(matrix);
    facts->is_mirrored = (double)matrix[0] * matrix[4] < (double)matrix[1] * matrix[3];
}

hc_stream hc_media_stream(const hc_media *media, int index) {
    AVStream *stream = media->format->streams[index];
    const AVCodecParameters *codec = stream->codecpar;
    hc_stream facts = {
        .kind = DL(av_get_media_type_string)(codec->codec_type),
        .codec = DL(avcodec_find_decoder)(codec->codec_id) ? DL(avcodec_get_name)(codec->codec_id) : NULL,
        .profile = DL(avcodec_profile_name)(codec->codec_id, codec->profile),
        .language = tag(stream->metadata, "language"),
        .title = tag(stream->metadata, "title"),
        .level = codec->level,
        .width = codec->width,
        .height = codec->height,
        .depth = codec->bits_per_raw_sample ? codec->bits_per_raw_sample : DL(av_get_bits_per_sample)(codec->codec_id),
        .sample_rate = codec->sample_rate,
        .channels = codec->ch_layout.nb_channels,
        .programs = programs_of(media->format, index),
        .is_default = stream->disposition & AV_DISPOSITION_DEFAULT,
        .is_forced = stream->disposition & AV_DISPOSITION_FORCED,
        .is_cover = stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS),
        .is_front_cover = is_front_cover(stream),
        .is_untyped_cover = is_untyped_cover(stream),
        .is_encrypted = is_encrypted(media->format, stream),
    };
    if (codec->codec_type == AVMEDIA_TYPE_VIDEO) describe_picture(media->format, stream, &facts);
    return facts;
}

static double seconds(const AVFormatContext *format, const AVStream *stream, int64_t time) {
    double start = format->start_time == AV_NOPTS_VALUE ? 0 : (double)format->start_time / AV_TIME_BASE;
    return time == AV_NOPTS_VALUE ? NAN : (double)time * av_q2d(stream->time_base) - start;
}

bool hc_media_read(hc_media *media, hc_packet *facts) {
    AVPacket *packet = media->packet;
    DL(av_packet_unref)(packet);
    if (DL(av_read_frame)(media->format, packet) < 0) return false;
    const AVStream *stream = media->format->streams[packet->stream_index];
    *facts = (hc_packet){
        .stream = packet->stream_index,
        .shown = seconds(media->format, stream, packet->pts),
        .decoded = seconds(media->format, stream, packet->dts),
        .duration = (double)packet->duration * av_q2d(stream->time_base),
        .position = packet->pos,
        .is_key = packet->flags & AV_PKT_FLAG_KEY,
        .is_encrypted = DL(av_packet_get_side_data)(packet, AV_PKT_DATA_ENCRYPTION_INFO, NULL) != NULL,
    };
    return true;
}

bool hc_media_seek_to_byte(hc_media *media, int64_t position) {
    return DL(av_seek_frame)(media->format, -1, position, AVSEEK_FLAG_BYTE) >= 0;
}

int hc_media_load_index(hc_media *media, int stream) {
    // Matroska's cues are read at the first seek.
    DL(av_seek_frame)(media->format, stream, 0, AVSEEK_FLAG_BACKWARD);
    return DL(avformat_index_get_entries_count)(media->format->streams[stream]);
}

hc_packet hc_media_index_entry(const hc_media *media, int stream, int number) {
    AVStream *owner = media->format->streams[stream];
    const AVIndexEntry *entry = DL(avformat_index_get_entry)(owner, number);
    return (hc_packet){
        .stream = stream,
        .shown = NAN,
        .decoded = seconds(media->format, owner, entry->timestamp),
        .position = entry->pos,
        .is_key = entry->flags & AVINDEX_KEYFRAME,
    };
}
