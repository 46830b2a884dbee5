/* Every field and verb: id, name, shapes, result, meaning and, for a verb, parameters; then other members of oh_word.
 * The includer defines OH_FIELD and OH_VERB. */

/* Units. Attributes are fields too, by their own names. */
OH_FIELD(UNIT_ALIVE, "alive", ON(UNIT), BOOLEAN, "Whether it exists and has not died.", .topics = OH_TOPIC_LIFE)
OH_FIELD(UNIT_EXISTS, "exists", ON(UNIT), BOOLEAN, "False once it has despawned.", .topics = OH_TOPIC_LIFE)
OH_FIELD(UNIT_NAME, "name", ON(UNIT), TEXT, "The name of its kind.", .flags = 0)
OH_FIELD(UNIT_LEVEL, "level", ON(UNIT), NUMBER, "The level that it spawned with.", .flags = 0)
OH_FIELD(UNIT_TEAM, "team", ON(UNIT), ANY, "Its team, or nil.", .flags = 0)
OH_FIELD(UNIT_SOURCE, "source", ON(UNIT), UNIT, "The unit that spawned it, or nil.", .flags = 0)
OH_FIELD(UNIT_AT, "at", ON(UNIT), POINT, "Its position.", .topics = OH_TOPIC_POSITION)
OH_FIELD(UNIT_FACING, "facing", ON(UNIT), POINT, "The direction that it faces.", .topics = OH_TOPIC_POSITION)
OH_FIELD(UNIT_RADIUS, "radius", ON(UNIT), NUMBER, "Metres from its centre to its edge.", .flags = 0)
OH_FIELD(UNIT_CASTS, "casts", ON(UNIT), GROUP, "Its running casts, as instances.",
         .topics = OH_TOPIC_CASTS | OH_TOPIC_DEFINITIONS)

OH_VERB(BASE, "base", ON(UNIT), NUMBER, "The attribute before modifiers.", stat_params, .flags = 0)
OH_VERB(CHANGE, "change", ON(UNIT), NIL, "Adds to a base or a pool, for good.", change_params, .flags = ACTS)
OH_VERB(SET, "set", ON(UNIT), NIL, "Sets a base or a pool, for good.", change_params, .flags = ACTS)
OH_VERB(HAS, "has", ON(UNIT), BOOLEAN, "Whether it holds the tag or a descendant.", tag_params, .flags = 0)
OH_VERB(HAS_EXACT, "has_exact", ON(UNIT), BOOLEAN, "Whether it holds this very tag.", tag_params, .flags = 0)
OH_VERB(TAG_COUNT, "count", ON(UNIT), NUMBER, "Its holds on the tag and its descendants.", tag_params, .flags = WHOLE)
OH_VERB(ADD_TAG, "add_tag", ON(UNIT), NIL, "Adds one hold on a tag.", tag_params, .flags = ACTS)
OH_VERB(REMOVE_TAG, "remove_tag", ON(UNIT), NIL, "Removes one hold that add_tag added.", tag_params, .flags = ACTS)

OH_VERB(DAMAGE, "damage", ON(UNIT), NIL, "Sends a hit.", damage_params, .flags = SENDS)
OH_VERB(HEAL, "heal", ON(UNIT), NIL, "Sends a heal.", heal_params, .flags = SENDS)
OH_VERB(KNOCKBACK, "knockback", ON(UNIT), NIL, "Sends a knockback.", knockback_params, .flags = SENDS)
OH_VERB(SEND, "send", ON(UNIT), NIL, "Sends one of the game's own events.", send_params, .flags = SENDS)
OH_VERB(CUE, "cue", ON(UNIT), TEXT, "Asks the game to show something. Gives the variant chosen.", cue_params,
        .flags = ACTS)

OH_VERB(APPLY, "apply", ON(UNIT), INSTANCE, "Applies an effect.", apply_params, .flags = ACTS | CAN_REFUSE)
OH_VERB(REMOVE, "remove", ON(UNIT), NIL, "Removes an effect, zone or projectile, or some stacks.", remove_params,
        .flags = ACTS)
OH_VERB(DISPEL, "dispel", ON(UNIT), NIL, "Removes the effects that have this tag.", tag_params, .flags = ACTS)
OH_VERB(GIVE, "give", ON(UNIT), INSTANCE, "Adds stacks of an item.", item_params, .flags = ACTS)
OH_VERB(TAKE, "take", ON(UNIT), NIL, "Removes stacks of an item.", item_params, .flags = ACTS)
OH_VERB(FIND, "find", ON(UNIT), INSTANCE, "Its oldest instance of a definition, or nil.", definition_params, .flags = 0)
OH_VERB(STACKS, "stacks", ON(UNIT), NUMBER, "Stacks, summed over instances.", definition_params, .flags = WHOLE)

OH_VERB(GRANT, "grant", ON(UNIT), INSTANCE, "Grants an ability.", grant_params, .flags = ACTS)
OH_VERB(REVOKE, "revoke", ON(UNIT), NIL, "Takes back what grant gave.", skill_params, .flags = ACTS)
OH_VERB(ACTIVATE, "activate", ON(UNIT), BOOLEAN, "Presses a slot or ability.", activate_params,
        .flags = SENDS | CAN_REFUSE)
OH_VERB(CAN_ACTIVATE, "can_activate", ON(UNIT), BOOLEAN, "Answers as activate would.", activate_params,
        .flags = CAN_REFUSE, .topics = OH_TOPIC_CROWD - 1)
OH_VERB(RELEASE, "release", ON(UNIT), NIL, "Lets go of a slot or ability.", skill_params, .flags = ACTS)
OH_VERB(AIM, "aim", ON(UNIT), NIL, "Moves a running cast's target and point.", aim_params, .flags = ACTS)
OH_VERB(CONFIRM, "confirm", ON(UNIT), BOOLEAN, "Goes ahead with a cast that is being aimed.", skill_params,
        .flags = SENDS | CAN_REFUSE)
OH_VERB(CAN_CONFIRM, "can_confirm", ON(UNIT), BOOLEAN, "Answers as confirm would.", skill_params, .flags = CAN_REFUSE,
        .topics = OH_TOPIC_CROWD - 1)
OH_VERB(CANCEL, "cancel", ON(UNIT), NIL, "Cancels the casts with this name or tag, or all.", cast_filter_params,
        .flags = ACTS)
OH_VERB(CASTING, "casting", ON(UNIT), BOOLEAN, "Whether a cast with this name or tag, or any, is running.",
        cast_filter_params, .topics = OH_TOPIC_CASTS)
OH_VERB(CHARGES, "charges", ON(UNIT), NUMBER, "The uses that are ready.", skill_params, .flags = WHOLE,
        .topics = OH_TOPIC_CASTS)
OH_VERB(COOLDOWN_LEFT, "cooldown_left", ON(UNIT), NUMBER, "Seconds to the next charge; 0 when all are ready.",
        skill_params, .topics = OH_TOPIC_FLEETING)
OH_VERB(RECHARGE, "recharge", ON(UNIT), NIL, "Returns all charges, or part of one.", recharge_params, .flags = ACTS)
OH_VERB(CONTACT, "contact", ON(UNIT), NIL, "Tells its casts that they struck a unit.", contact_params, .flags = SENDS)

OH_VERB(REVIVE, "revive", ON(UNIT), NIL, "Brings a dead unit back.", revive_params, .flags = ACTS)
OH_VERB(DESPAWN, "despawn", ON(UNIT), NIL, "Takes the unit out of the world.", no_params, .flags = ACTS)
OH_VERB(SPAWN, "spawn", ON(UNIT), INSTANCE, "Makes a zone, projectile or unit.", spawn_params, .flags = SENDS)
OH_VERB(SPAWNED, "spawned", ON(UNIT), GROUP, "Its living spawns of one name, oldest first.", spawned_params,
        .topics = OH_TOPIC_SPAWNED)
OH_VERB(ENEMIES, "enemies", ON(UNIT), GROUP, "Selects living enemies, nearest first.", selection_params,
        .topics = OH_TOPIC_CROWD)
OH_VERB(ALLIES, "allies", ON(UNIT), GROUP, "Selects other living allies, nearest first.", selection_params,
        .topics = OH_TOPIC_CROWD)
OH_VERB(MOVE, "move", ON(UNIT), NIL, "Puts it at a place, at once.", place_params, .flags = ACTS)
OH_VERB(FACE, "face", ON(UNIT), NIL, "Turns it toward a place.", place_params, .flags = ACTS)
OH_VERB(WALK, "walk", ON(UNIT), NIL, "Keeps it moving at its speed; with no direction, stops it.", walk_params,
        .flags = ACTS)
OH_VERB(OFFSET, "offset", ON(UNIT) | ON(INSTANCE), POINT, "The position { forward, right, up } from it.", offset_params,
        .topics = OH_TOPIC_POSITION)

/* Instances. */
OH_FIELD(OWNER, "owner", ON(INSTANCE), UNIT, "The unit that it is on.", .flags = 0)
OH_FIELD(SOURCE, "source", ON(INSTANCE), UNIT, "Whoever applied the effect, or the owner of an item or ability.",
         .flags = 0)
OH_FIELD(NAME, "name", ON(INSTANCE), TEXT, "The name of its definition.", .flags = 0)
OH_FIELD(LEVEL, "level", ON(INSTANCE), NUMBER, "Its level.", .flags = 0)
OH_FIELD(OWN_STACKS, "stacks", ON(INSTANCE), NUMBER, "Its stacks.", .flags = WHOLE | WHEN_GONE)
OH_FIELD(STATE, "state", ON(INSTANCE), STATE, "The fields declared in its state.", .flags = 0)
OH_FIELD(REMAINING, "remaining", ON(INSTANCE), NUMBER, "Seconds until it expires.", .flags = WHEN_GONE,
         .topics = OH_TOPIC_FLEETING)
OH_FIELD(ELAPSED, "elapsed", ON(INSTANCE), NUMBER, "Seconds since it, or its cast, began.", .topics = OH_TOPIC_FLEETING)
OH_FIELD(ACTIVE, "active", ON(INSTANCE), BOOLEAN, "Whether it is on. An ability is on during a cast.",
         .flags = WHEN_GONE)
OH_FIELD(TARGET, "target", ON(INSTANCE), UNIT, "The target of its cast, flight or AI, or nil.", .flags = 0)
OH_FIELD(AT, "at", ON(INSTANCE), POINT, "Where it is, or where its cast is aimed.", .topics = OH_TOPIC_POSITION)
OH_FIELD(FACING, "facing", ON(INSTANCE), POINT, "The direction that it faces.", .topics = OH_TOPIC_POSITION)
OH_FIELD(HELD, "held", ON(INSTANCE), BOOLEAN, "True from activate until release.", .flags = WHEN_GONE)
OH_FIELD(FINISHED, "finished", ON(INSTANCE), BOOLEAN, "Whether its steps have all run.", .flags = 0)
OH_FIELD(OWN_CHARGES, "charges", ON(INSTANCE), NUMBER, "The ability's uses that are ready.", .flags = WHOLE,
         .topics = OH_TOPIC_CASTS)
OH_FIELD(INSIDE, "inside", ON(INSTANCE), GROUP, "The units in the zone, oldest first.", .flags = 0)

OH_VERB(OWN_REMOVE, "remove", ON(INSTANCE), NIL, "Ends it, or removes some stacks.", stacks_params,
        .flags = ACTS | WHEN_GONE)
OH_VERB(EXTEND, "extend", ON(INSTANCE), NIL, "Adds to its remaining time.", extend_params, .flags = ACTS | WHEN_GONE)
OH_VERB(ENABLE, "enable", ON(INSTANCE), NIL, "Switches it on or off.", enable_params, .flags = ACTS | WHEN_GONE)
OH_VERB(SET_LEVEL, "set_level", ON(INSTANCE), NIL, "Changes its level.", level_params, .flags = ACTS | WHEN_GONE)
OH_VERB(SET_STATE, "set", ON(INSTANCE), NIL, "Writes fields of its state.", state_params, .flags = ACTS)
OH_VERB(OWN_CANCEL, "cancel", ON(INSTANCE), NIL, "Stops its cast or steps.", no_params, .flags = ACTS | WHEN_GONE)
OH_VERB(RELEASE_HELD, "release_held", ON(INSTANCE), NIL, "Lets the hits that it holds go on.", no_params,
        .flags = ACTS | WHEN_GONE)
OH_VERB(CANCEL_HELD, "cancel_held", ON(INSTANCE), NIL, "Drops the hits that it holds.", no_params,
        .flags = ACTS | WHEN_GONE)

/* Groups, lists and positions. A group also has every action of its members. */
OH_FIELD(SIZE, "size", ON(GROUP) | ON(LIST), NUMBER, "How many it holds.", .flags = WHOLE)
OH_FIELD(FIRST, "first", ON(GROUP) | ON(LIST), ANY, "Its first member, or nil.", .flags = 0)
OH_FIELD(ANY_MEMBER, "random", ON(GROUP) | ON(LIST), ANY, "A member drawn from the running rule's stream, or nil.",
         .topics = OH_TOPIC_FLEETING)
OH_VERB(CONTAINS, "contains", ON(GROUP) | ON(LIST), BOOLEAN, "Whether it holds this.", value_params, .flags = 0)
OH_VERB(PUSH, "push", ON(LIST), NIL, "Adds to the end. A full list drops its first.", value_params, .flags = ACTS)
OH_VERB(DROP, "remove", ON(LIST), NIL, "Removes the first that is the same as this.", value_params, .flags = ACTS)
OH_VERB(CLEAR, "clear", ON(LIST), NIL, "Empties it.", no_params, .flags = ACTS)
OH_VERB(SHUFFLE, "shuffle", ON(LIST), NIL, "Puts it in a random order.", no_params, .flags = ACTS)
OH_VERB(DEAL, "deal", ON(LIST), NIL, "Moves its first members to the end of another list, while they fit.", deal_params,
        .flags = ACTS)
OH_FIELD(X, "x", ON(POINT), NUMBER, "Metres along x.", .flags = 0)
OH_FIELD(Y, "y", ON(POINT), NUMBER, "Metres along y.", .flags = 0)
OH_FIELD(Z, "z", ON(POINT), NUMBER, "Metres up.", .flags = 0)

/* Hits and events. A declared event has its own fields too. */
OH_FIELD(MESSAGE_TARGET, "target", ON(HIT) | ON(HEAL) | ON(KNOCKBACK) | ON(ARRIVAL), UNIT, "The unit that it is for.",
         .triggers = ~OH_IN(MODIFY_OUTGOING_DAMAGE))
OH_FIELD(MESSAGE_SOURCE, "source", ON(HIT) | ON(HEAL) | ON(KNOCKBACK) | ON(ARRIVAL) | ON(NOTICE) | ON(SIGNAL), UNIT,
         "The unit that it came from, or nil.", .flags = 0)
OH_FIELD(VIA, "via", ON(HIT) | ON(HEAL) | ON(KNOCKBACK), TEXT, "The name of the ability or item behind it, or nil.",
         .flags = 0)
OH_FIELD(AMOUNT, "amount", ON(HIT) | ON(HEAL), NUMBER, "The running amount.", .flags = 0)
OH_FIELD(DEALT, "dealt", ON(HIT) | ON(HEAL), NUMBER, "What the pools really lost or gained.", .flags = 0)
OH_FIELD(TAGS, "tags", ON(HIT) | ON(HEAL), TAGS, "Its tags.", .flags = 0)
OH_FIELD(POOL, "pool", ON(HIT) | ON(HEAL), TEXT, "The pool that the heal fills, or that the hit broke.", .flags = 0)
OH_FIELD(CANCELLED, "cancelled", ON(HIT) | ON(HEAL) | ON(KNOCKBACK) | ON(ARRIVAL), BOOLEAN, "Whether it was stopped.",
         .flags = 0)
OH_FIELD(HIT_BASE, "base", ON(HIT), NUMBER, "The amount that it was sent with.", .flags = 0)
OH_FIELD(OUTGOING, "outgoing", ON(HIT), NUMBER, "The amount after the attacker's stages.", .flags = 0)
OH_FIELD(CRIT, "crit", ON(HIT), BOOLEAN, "Whether it is a critical hit.", .flags = 0)
OH_FIELD(KILLED, "killed", ON(HIT), BOOLEAN, "Whether it killed its target.", .flags = 0)
OH_FIELD(BONUSES, "bonuses", ON(HIT), BOOLEAN, "False if it skips the attacker's stages.", .flags = 0)
OH_FIELD(PROC, "proc", ON(HIT), NUMBER, "Its proc coefficient.", .flags = 0)
OH_FIELD(POOLS, "pools", ON(HIT), POOLS, "The pools that it drains, in order.", .flags = 0)
OH_FIELD(DELAY, "delay", ON(HIT), NUMBER, "Its seconds between stages 1 and 2.", .flags = 0)
OH_FIELD(FALLOFF, "falloff", ON(HIT), NUMBER, "Its factor for distance.", .flags = 0)
OH_FIELD(HIT_KNOCKBACK, "knockback", ON(HIT), MESSAGE, "The knockback sent with it, or nil.", .flags = 0)
OH_FIELD(DATA, "data", ON(HIT), DATA, "The fields declared with hit_fields.", .flags = 0)
OH_FIELD(POINT, "point", ON(HIT) | ON(CONTACT), POINT, "Where it struck.", .triggers = ~OH_IN(MODIFY_OUTGOING_DAMAGE))
OH_FIELD(PART, "part", ON(HIT) | ON(CONTACT), TEXT, "The hitbox that it struck, or nil.",
         .triggers = ~OH_IN(MODIFY_OUTGOING_DAMAGE))
OH_FIELD(CONTACT_UNIT, "unit", ON(CONTACT), UNIT, "The unit that was touched, or nil.", .flags = 0)
OH_FIELD(DIRECTION, "direction", ON(KNOCKBACK), POINT, "The way that it pushes.", .flags = 0)
OH_FIELD(KNOCKBACK_DISTANCE, "distance", ON(KNOCKBACK), NUMBER, "Metres pushed.", .flags = 0)
OH_FIELD(HEIGHT, "height", ON(KNOCKBACK), NUMBER, "The top of its arc, in metres.", .flags = 0)
OH_FIELD(KIND, "kind", ON(KNOCKBACK), TEXT, "The game's own word for it, or nil.", .flags = 0)
OH_FIELD(DURATION, "duration", ON(KNOCKBACK) | ON(ARRIVAL), NUMBER, "Seconds that it will last.", .flags = 0)
OH_FIELD(SUBJECT, "name", ON(ARRIVAL) | ON(TAG_CHANGE) | ON(ATTRIBUTE_CHANGE) | ON(NOTICE) | ON(SIGNAL), TEXT,
         "The tag, attribute, definition or event that it is about.", .flags = 0)
OH_FIELD(MESSAGE_STACKS, "stacks", ON(ARRIVAL) | ON(NOTICE), NUMBER, "The stacks arriving, or held afterwards.",
         .flags = WHOLE)
OH_FIELD(MESSAGE_LEVEL, "level", ON(ARRIVAL) | ON(NOTICE), NUMBER, "The instance's level.", .flags = 0)
OH_FIELD(INSTANCE, "instance", ON(NOTICE), INSTANCE, "The instance that it is about.", .flags = 0)
OH_FIELD(REASON, "reason", ON(NOTICE), TEXT, "Why it ended, or nil.", .flags = 0)
OH_FIELD(NEW, "new", ON(ATTRIBUTE_CHANGE), NUMBER, "The value afterwards.", .flags = 0)
OH_FIELD(OLD, "old", ON(ATTRIBUTE_CHANGE), NUMBER, "The value before.", .flags = 0)
OH_FIELD(DELTA, "change", ON(ATTRIBUTE_CHANGE) | ON(NOTICE), NUMBER, "By how much the value or the stacks changed.",
         .flags = 0)

OH_VERB(IS_TAGGED, "is", ON(HIT) | ON(HEAL) | ON(TAG_CHANGE), BOOLEAN, "Whether it has the tag or a descendant.",
        tag_params, .flags = 0)
OH_VERB(IS_ATTRIBUTE, "is", ON(ATTRIBUTE_CHANGE), BOOLEAN, "Whether it is about this attribute.", stat_params,
        .flags = 0)
OH_VERB(IS, "is", ON(ARRIVAL) | ON(NOTICE) | ON(INSTANCE), BOOLEAN, "Whether the definition has this name or tag.",
        is_params, .flags = 0)
OH_VERB(ADD, "add", ON(HIT) | ON(HEAL), NIL, "Adds to the amount; on a hit, before any scale.", term_params,
        .flags = ACTS, .triggers = SUMMING | OH_IN(RECEIVE_HEAL))
OH_VERB(SCALE, "scale", ON(HIT) | ON(HEAL), NIL, "Multiplies the amount.", term_params, .flags = ACTS,
        .triggers = SUMMING | OH_IN(RECEIVE_HEAL))
OH_VERB(SET_HIT, "set", ON(HIT), NIL, "Writes fields of the hit.", set_hit_params, .flags = ACTS,
        .triggers = OH_EDITING_STAGES)
OH_VERB(SET_HEAL, "set", ON(HEAL), NIL, "Writes fields of the heal.", set_heal_params, .flags = ACTS,
        .triggers = OH_IN(RECEIVE_HEAL))
OH_VERB(SET_KNOCKBACK, "set", ON(KNOCKBACK), NIL, "Writes fields of the knockback.", set_knockback_params, .flags = ACTS,
        .triggers = OH_IN(RECEIVE_KNOCKBACK))
OH_VERB(SET_ARRIVAL, "set", ON(ARRIVAL), NIL, "Writes fields of the arriving effect.", set_arrival_params, .flags = ACTS)
OH_VERB(STOP, "cancel", ON(HIT) | ON(HEAL) | ON(KNOCKBACK) | ON(ARRIVAL), NIL, "Stops it.", no_params, .flags = ACTS,
        .triggers = OH_EDITING_STAGES | OH_IN(RECEIVE_HEAL) | OH_IN(RECEIVE_KNOCKBACK) | OH_IN(RECEIVE_EFFECT))
OH_VERB(TAG, "tag", ON(HIT), NIL, "Adds a tag to the hit.", tag_params, .flags = ACTS, .triggers = OH_EDITING_STAGES)
OH_VERB(HOLD, "hold", ON(HIT), NIL, "Keeps the hit waiting.", hold_params, .flags = ACTS, .triggers = OH_IN(RECEIVE_HIT))
OH_VERB(DEFER, "defer", ON(HIT), NIL, "Sends the hit to the back of the queue.", no_params, .flags = ACTS,
        .triggers = OH_IN(RECEIVE_HIT))
OH_VERB(REDIRECT, "redirect", ON(HIT), NIL, "Turns the hit to a unit that it has not yet been aimed at.",
        redirect_params, .flags = ACTS, .triggers = OH_IN(RECEIVE_HIT))
OH_VERB(ABSORB, "absorb", ON(HIT), NUMBER, "Lets a pool take what it can, now. Gives that amount.", absorb_params,
        .flags = ACTS, .triggers = OH_IN(RESOLVE_DAMAGE))

/* Plain functions. */
OH_VERB(NOW, "now", ON(NOTHING), NUMBER, "The world's time in seconds.", no_params, .topics = OH_TOPIC_FLEETING)
OH_VERB(ROLL, "roll", ON(NOTHING), BOOLEAN, "Draws from the running rule's stream.", roll_params,
        .topics = OH_TOPIC_FLEETING)
OH_VERB(RANDOM, "math.random", ON(NOTHING), NUMBER, "As in Lua, from the running rule's stream.", random_params,
        .topics = OH_TOPIC_FLEETING)
OH_VERB(DISTANCE, "distance", ON(NOTHING), NUMBER, "Metres from the first place to the edge of the second.",
        two_place_params, .topics = OH_TOPIC_POSITION)
OH_VERB(ANGLE, "angle", ON(NOTHING), NUMBER, "Degrees from the first one's facing to a place: 0 ahead, 180 behind.",
        two_place_params, .topics = OH_TOPIC_POSITION)
OH_VERB(HOST_SPAWN, "spawn", ON(NOTHING), UNIT, "Makes a unit.", host_spawn_params, .flags = ACTS | OH_WORD_HOST_ONLY)
OH_VERB(START, "start", ON(NOTHING), INSTANCE, "Begins an encounter.", start_params, .flags = ACTS | OH_WORD_HOST_ONLY)
OH_VERB(OUTCOME, "outcome", ON(NOTHING), TEXT, "\"won\" or \"lost\" once the latest encounter has ended, or nil.",
        no_params, .flags = OH_WORD_HOST_ONLY)

#undef OH_FIELD
#undef OH_VERB
