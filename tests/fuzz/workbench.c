/* Messages from a tab, one to a line. Each must get an answer that can be sent. */
#include "../../tools/workbench/fight.h"
/* The random fights have a `fight` too. */
#define fight random_fight
#include "fuzz.h"
#undef fight

#include <stdlib.h>
#include <string.h>

enum { MOST_MESSAGES = 24, MOST_STEPS = 300 };

/* Returns whether it was carried out. */
static bool send_line(struct fight *fight, const char *line, size_t size)
{
    json_t *message = json_loadb(line, size, 0, NULL);
    if (!message)
        return false;
    if (whole_member(message, "steps") > MOST_STEPS && whole_member(message, "steps") <= 3600)
        json_object_set_new(message, "steps", json_integer(MOST_STEPS));
    json_t *reply = answer(fight, 1, message);
    char *sent = json_dumps(reply, JSON_ENCODE_ANY);
    REQUIRE(sent, "there is no answer to %.*s", (int)size, line);
    bool done = !json_object_get(reply, "error");
    free(sent);
    json_decref(reply);
    json_decref(message);
    return done;
}

static bool try_messages(const char *data, size_t size)
{
    struct project project = {.found = true};
    (void)snprintf(project.folder, sizeof project.folder, "%s", fresh_folder());
    write_file(project.folder, "onhit.lua", low_limits().text, low_limits().size);
    struct fight fight;
    fight_open(&fight, &project, fixture_rules(), 1);
    fight_restart(&fight, "Raid");
    bool done = true;
    const char *end = data + size;
    for (int i = 0; i < MOST_MESSAGES && data < end; i++) {
        const char *stop = memchr(data, '\n', (size_t)(end - data));
        stop = stop ? stop : end;
        done &= send_line(&fight, data, (size_t)(stop - data));
        data = stop + (stop < end);
    }
    require_sound_world(fight.shown.world);
    fight_close(&fight);
    return done;
}

#define HERO                                                                                                           \
    "{'do':'spawn','name':'Hero','at':[10,3],'team':'red','count':2}\n{'do':'control','unit':3}\n"                     \
    "{'do':'give','unit':3,'name':'Torch'}\n{'do':'press','unit':3,'name':'Primary','at':[12,3],'target':2}\n"         \
    "{'do':'step','steps':40}\n"

static void make_seeds(void)
{
    static const char *const seeds[] = {
        HERO "{'do':'frame','version':0,'unit':3,'epoch':1,'since':2,'news_count':1,'at':[1,2],'target':2}\n"
             "{'do':'catalogue'}\n{'do':'inspect','unit':3,'opened':['Might','Health']}\n{'do':'hash'}\n",
        HERO "{'do':'search','text':'hero','types':['hit','spawned'],'unit':3}\n{'do':'explain','event':3}\n"
             "{'do':'timeline','unit':3}\n{'do':'source','file':'onhit.lua','line':1,'brief':true}\n",
        HERO "{'do':'seek','time':0.2}\n{'do':'what_if'}\n{'do':'branch','again':true}\n{'do':'step','steps':-5}\n"
             "{'do':'branch'}\n{'do':'pace','paused':false,'speed':2}\n{'do':'restart','name':'Parley'}\n",
        HERO "{'do':'save','name':'a b','overwrite':true}\n{'do':'saves'}\n{'do':'load','name':'a b'}\n",
        HERO "{'do':'recording','name':'a','from':0,'to':0.5}\n{'do':'scenario','name':'a','from':0.1,'to':0.5}\n",
        HERO "{'do':'press','unit':3,'name':'Secondary','at':[5,5]}\n{'do':'aim','unit':3,'at':[6,5]}\n"
             "{'do':'confirm','unit':3,'name':'Lob','at':[6,6]}\n{'do':'release','unit':3,'name':'Slash'}\n"
             "{'do':'walk','unit':3,'at':[1,0]}\n{'do':'cancel','unit':3,'name':'Primary'}\n{'do':'let_go'}\n",
        HERO "{'do':'apply','unit':4,'name':'Stasis'}\n{'do':'remove','unit':4,'name':'Burn'}\n"
             "{'do':'take','unit':4,'name':'Charm'}\n{'do':'grant','unit':4,'name':'Call'}\n{'do':'revive','unit':4}\n"
             "{'do':'despawn','unit':3}\n{'do':'start','name':'Raid'}\n{'do':'leave'}\n",
    };
    for (uint32_t i = 0; i < COUNT(seeds); i++) {
        char *seed = strdup(seeds[i]);
        for (char *quote = seed; (quote = strchr(quote, '\''));)
            *quote = '"';
        add_seed(seed, strlen(seed));
        free(seed);
    }
}

const fuzz_target workbench_target = {
    try_messages, make_seeds,
    "null true false [] {} \"\" 9223372036854775807 -9223372036854775808 \\u0001 \\ud83d\\udc00 \\\" \"Giant\" "
    "\"Diary\" \"Dart\" \"Hearth\" \"Brute\" \"Imp\" \"Warmth\"",
    .is_text = true};
