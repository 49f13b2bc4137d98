CREATE TABLE public.checkback_audit (
    "position" bigint NOT NULL,
    created_at bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL
);
CREATE SEQUENCE public.checkback_audit_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.checkback_audit_position_seq OWNED BY public.checkback_audit."position";
CREATE TABLE public.checkback_events (
    "position" bigint NOT NULL,
    name text NOT NULL,
    text text NOT NULL,
    created_at bigint NOT NULL
);
CREATE SEQUENCE public.checkback_events_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.checkback_events_position_seq OWNED BY public.checkback_events."position";
CREATE TABLE public.checkback_follow_ups (
    id text NOT NULL,
    instruction text NOT NULL,
    set_by text NOT NULL,
    timezone text NOT NULL,
    slot_at bigint NOT NULL,
    due_at bigint NOT NULL,
    only_if_news boolean NOT NULL,
    post_as_is boolean NOT NULL,
    respect_quiet_hours boolean NOT NULL,
    key text,
    agent text,
    cron text,
    event text,
    check_token text,
    asked_at bigint,
    asked_for bigint,
    starts_at bigint,
    until bigint,
    check_at bigint,
    every_minutes integer,
    check_until bigint,
    watch text,
    thread text NOT NULL,
    status text NOT NULL,
    created_at bigint NOT NULL,
    attempts integer NOT NULL,
    person text,
    reason text,
    turn text,
    next_at bigint,
    finished_at bigint,
    held_under integer
);
CREATE TABLE public.checkback_inbox (
    "position" bigint NOT NULL,
    id text NOT NULL,
    kind text NOT NULL,
    text text NOT NULL,
    name text NOT NULL,
    data text NOT NULL,
    ref text,
    thread text NOT NULL,
    status text NOT NULL,
    created_at bigint NOT NULL,
    attempts integer NOT NULL,
    person text,
    reason text,
    turn text,
    next_at bigint,
    finished_at bigint,
    held_under integer
);
CREATE SEQUENCE public.checkback_inbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.checkback_inbox_position_seq OWNED BY public.checkback_inbox."position";
CREATE TABLE public.checkback_notes (
    key text NOT NULL,
    created_at bigint NOT NULL,
    value text
);
CREATE TABLE public.checkback_outbox (
    "position" bigint NOT NULL,
    id text NOT NULL,
    role text NOT NULL,
    text text NOT NULL,
    human_initiated boolean NOT NULL,
    faults integer NOT NULL,
    data text NOT NULL,
    receipt text,
    first_sent_at bigint,
    thread text NOT NULL,
    status text NOT NULL,
    created_at bigint NOT NULL,
    attempts integer NOT NULL,
    person text,
    reason text,
    turn text,
    next_at bigint,
    finished_at bigint,
    held_under integer
);
CREATE SEQUENCE public.checkback_outbox_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.checkback_outbox_position_seq OWNED BY public.checkback_outbox."position";
CREATE TABLE public.checkback_passes (
    digest text NOT NULL,
    kind text NOT NULL,
    person text NOT NULL,
    name text NOT NULL,
    admin boolean NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.checkback_people (
    id text NOT NULL,
    timezone text,
    quiet_hours text,
    private_thread text,
    forgotten_at bigint
);
CREATE TABLE public.checkback_records (
    collection text NOT NULL,
    id text NOT NULL,
    value text NOT NULL,
    owner text
);
CREATE TABLE public.checkback_shown (
    "position" bigint NOT NULL,
    thread text NOT NULL,
    id text NOT NULL,
    role text NOT NULL,
    text text NOT NULL,
    human_initiated boolean NOT NULL,
    created_at bigint NOT NULL,
    person text
);
CREATE SEQUENCE public.checkback_shown_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.checkback_shown_position_seq OWNED BY public.checkback_shown."position";
CREATE TABLE public.checkback_spend (
    account text NOT NULL,
    microdollars bigint NOT NULL,
    tokens bigint NOT NULL,
    requests bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE TABLE public.checkback_state (
    name text NOT NULL,
    version integer NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.checkback_threads (
    id text NOT NULL,
    channel text NOT NULL,
    title text NOT NULL,
    created_at bigint NOT NULL,
    version integer NOT NULL,
    stops integer NOT NULL,
    crashes integer NOT NULL,
    last_entry integer NOT NULL,
    unprompted_turns integer NOT NULL,
    confidential boolean NOT NULL,
    yielded boolean NOT NULL,
    stopped boolean NOT NULL,
    channel_state text NOT NULL,
    destination text,
    owner text,
    timezone text,
    last_notice text,
    person_wrote_at bigint,
    notified_at bigint,
    paused_at bigint,
    paused_until bigint,
    message_at bigint,
    wake_at bigint,
    send_at bigint,
    turn_token text,
    send_token text,
    turn_until bigint,
    send_until bigint,
    read_up_to bigint
);
CREATE TABLE public.checkback_transcript (
    thread text NOT NULL,
    number integer NOT NULL,
    source text NOT NULL,
    text text NOT NULL,
    name text NOT NULL,
    note text NOT NULL,
    data text NOT NULL,
    created_at bigint NOT NULL,
    times integer NOT NULL,
    person text,
    turn text
);
CREATE TABLE public.checkback_turns (
    id text NOT NULL,
    thread text NOT NULL,
    outcome text NOT NULL,
    detail text NOT NULL,
    created_at bigint NOT NULL,
    human_initiated boolean NOT NULL,
    inputs text NOT NULL,
    calls text NOT NULL,
    dollars double precision NOT NULL,
    tokens integer NOT NULL,
    requests integer NOT NULL,
    agent text,
    person text,
    late_seconds double precision
);
CREATE TABLE public.checkback_version (
    version_num character varying(32) NOT NULL
);
ALTER TABLE ONLY public.checkback_audit ALTER COLUMN "position" SET DEFAULT nextval('public.checkback_audit_position_seq'::regclass);
ALTER TABLE ONLY public.checkback_events ALTER COLUMN "position" SET DEFAULT nextval('public.checkback_events_position_seq'::regclass);
ALTER TABLE ONLY public.checkback_inbox ALTER COLUMN "position" SET DEFAULT nextval('public.checkback_inbox_position_seq'::regclass);
ALTER TABLE ONLY public.checkback_outbox ALTER COLUMN "position" SET DEFAULT nextval('public.checkback_outbox_position_seq'::regclass);
ALTER TABLE ONLY public.checkback_shown ALTER COLUMN "position" SET DEFAULT nextval('public.checkback_shown_position_seq'::regclass);
INSERT INTO public.checkback_audit VALUES (1, 1803988800000, 'code', 'policy', '', '{"enabled": [false, true], "allowed_destinations": [["web", "slack:dm"], ["web", "team:dm", "team:ops", "team:support", "team:closed"]], "quiet_hours": [null, "01:00-02:00"], "max_dollars_per_turn": [0.5, 5.0], "max_dollars_per_day": [200, 3.0]}');
INSERT INTO public.checkback_audit VALUES (2, 1803988800000, 'team:ada', 'timezone', 'team:dm:ada', '{}');
INSERT INTO public.checkback_audit VALUES (3, 1803988800000, 'team:ada', 'quiet', 'team:dm:ada', '{}');
INSERT INTO public.checkback_audit VALUES (4, 1803988800000, 'team:ada', 'cancel', 'team:ops:failing', '{}');
INSERT INTO public.checkback_audit VALUES (5, 1803988800000, 'team:ada', 'stop', 'team:ops:failing', '{}');
INSERT INTO public.checkback_audit VALUES (6, 1803988980000, 'team:ada', 'pause', 'team:ops:paused', '{}');
INSERT INTO public.checkback_audit VALUES (7, 1803989040000, 'team:ada', 'cancel', 'team:dm:busy', '{}');
INSERT INTO public.checkback_audit VALUES (8, 1803989040000, 'web:admin', 'policy', '', '{"allowed_agent_ids": [[], ["generalist"]], "allowed_destinations": [["web", "team:dm", "team:ops", "team:support", "team:closed"], ["web", "team:dm", "team:ops", "team:support"]]}');
INSERT INTO public.checkback_events VALUES (1, 'deploy', 'an early one', 1803988800000);
INSERT INTO public.checkback_follow_ups VALUES ('f2u8ac25pz', 'Grüße, 世界', 'agent', 'UTC', 1803994200000, 1803994200000, false, true, true, NULL, 'generalist', NULL, NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'web:kept', 'pending', 1803988800000, 0, 'web:cleo', NULL, NULL, 1803994200000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f66g7yv59q', 'Report.', 'agent', 'Europe/Berlin', 1803992400000, 1803992400000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:failing', 'cancelled', 1803988800000, 0, 'team:ada', 'cancelled_by_person', NULL, NULL, 1803988800000, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f9v86b629z', 'Report.', 'agent', 'Europe/Berlin', 1803989040000, 1803989040000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:silent', 'running', 1803988980000, 1, 'team:ada', NULL, '3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a', NULL, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f749e4urcc', 'Report.', 'agent', 'Europe/Berlin', 1803988860000, 1803988860000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:done', 'done', 1803988800000, 1, 'team:ada', NULL, '1debfb19-6ab7-4dd5-a21c-8a4249cdeb11', NULL, 1803988860000, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f2sccy3e7e', 'Report.', 'agent', 'Europe/Berlin', 1803988860000, 1803988860000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:archived', 'failed', 1803988800000, 1, 'team:ada', 'The room is archived', '3314d505-1d03-438b-955b-f56cdaa3df9e', NULL, 1803988860000, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f3g94wuvkr', 'Look quietly.', 'agent', 'Europe/Berlin', 1803988920000, 1803988920000, true, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:done', 'done', 1803988800000, 1, 'team:ada', NULL, '6e52ee80-86e9-4577-8ab9-140a6e3cb398', NULL, 1803988920000, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f28vfzyg93', 'Private.', 'agent', 'Europe/Berlin', 1804028580000, 1804053600000, false, false, true, 'night', 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:dm:ada', 'pending', 1803988980000, 0, 'team:ada', NULL, NULL, 1804053600000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f7yq7v6t8k', 'Renew the lease.', 'agent', 'Europe/Berlin', 1806580980000, 1806580980000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, 1811833200000, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:far', 'pending', 1803988980000, 0, 'team:ada', NULL, NULL, 1806580980000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f7eh39snwk', 'Twice a day.', 'agent', 'Europe/Berlin', 1804032180000, 1804053600000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, 1804032180000, 1804161780000, NULL, 720, NULL, NULL, 'team:ops:repeats', 'pending', 1803988980000, 0, 'team:ada', NULL, NULL, 1804053600000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f9wgzmfhhx', 'Stand-up.', 'agent', 'Europe/Berlin', 1804060800000, 1804060800000, false, true, true, NULL, 'generalist', '0 9 * * 1-5', NULL, NULL, 1803988980000, NULL, 1804060800000, 1806580980000, NULL, NULL, NULL, NULL, 'team:ops:repeats', 'pending', 1803988980000, 0, 'team:ada', NULL, NULL, 1804060800000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f44qgu9xc5', 'Deployed.', 'agent', 'Europe/Berlin', 1804075380000, 1804075380000, false, false, true, NULL, 'generalist', NULL, 'deploy', NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, '{"url": null, "check": null, "argument": "", "words": ["api"], "every_minutes": 1, "first": {}, "failures": 0, "error": "", "history": [], "checks": 0, "since": "2027-03-02T12:03:00+00:00", "after": 0, "heard": 0, "last": 0, "outcome": null, "before": "", "found": "", "found_at": ""}', 'team:ops:event', 'pending', 1803988980000, 0, 'team:ada', NULL, NULL, 1804075380000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f2yqmagaz3', 'From code.', 'code', 'UTC', 1803996180000, 1803996180000, false, false, true, 'k', 'generalist', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:code', 'pending', 1803988980000, 0, NULL, NULL, NULL, 1803996180000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f9bfrcjzfr', 'Built.', 'agent', 'Europe/Berlin', 1804075380000, 1804075380000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, 1803989760000, NULL, NULL, '{"url": null, "check": "build", "argument": "", "words": ["succeeded"], "every_minutes": 1, "first": {"status": null, "digest": "c071cf5f5ed6f884cc70155b6f05f755fd46a302d05e4261b7e92ce878bbfed8", "start": "running", "length": 7, "marks": []}, "failures": 0, "error": "", "history": [{"result": "waiting", "text": "running", "first_at": "2027-03-02T12:04:00+00:00", "times": 12, "last_at": "2027-03-02T12:15:00+00:00"}], "checks": 12, "since": "", "after": 0, "heard": 0, "last": 0, "outcome": null, "before": "", "found": "running", "found_at": ""}', 'team:ops:check', 'pending', 1803988980000, 0, 'team:ada', NULL, NULL, 1804075380000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f744d6jext', 'Report.', 'agent', 'Europe/Berlin', 1803989040000, 1803989040000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:busy', 'running', 1803988980000, 1, 'team:ada', NULL, 'c8db0fae-1662-496c-9b1a-aee0953d6f85', NULL, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f3gxb94gwe', 'This will hang.', 'agent', 'Europe/Berlin', 1803989700000, 1803989700000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:ops:killed', 'running', 1803988980000, 1, 'team:ada', NULL, NULL, 1803989700000, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f24mdsdzsq', 'Report.', 'agent', 'Europe/Berlin', 1803989040000, 1803989040000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:dm:busy', 'cancelled', 1803988980000, 1, 'team:ada', 'cancelled_by_person', 'cec71afd-3637-4398-992e-a5fb481be77c', NULL, 1803989040000, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f2c4cg2hbp', 'Report.', 'agent', 'Europe/Berlin', 1803989280000, 1803989280000, false, false, true, NULL, 'support', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:support:1', 'held', 1803988980000, 0, 'team:ada', 'agent_not_allowed', NULL, NULL, NULL, 2);
INSERT INTO public.checkback_follow_ups VALUES ('f3hjv3fqgn', 'Report.', 'agent', 'Europe/Berlin', 1803989280000, 1803989280000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:closed:1', 'blocked', 1803988980000, 1, 'team:ada', 'destination_not_allowed', '702e9bce-ef30-4e78-bde9-fc10f73fc9cc', NULL, 1803989280000, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f7ejmm4nzc', 'Report.', 'agent', 'Europe/Berlin', 1803989040000, 1803989040000, false, false, true, NULL, 'support', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:support:busy', 'held', 1803988980000, 1, 'team:ada', 'agent_not_allowed', 'beacfd25-3b05-4c90-a383-e96701cb6ba3', NULL, NULL, NULL);
INSERT INTO public.checkback_follow_ups VALUES ('f3ds2h8bkf', 'Report.', 'agent', 'Europe/Berlin', 1803989040000, 1803989040000, false, false, true, NULL, 'generalist', NULL, NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'team:closed:busy', 'blocked', 1803988980000, 1, 'team:ada', 'destination_not_allowed', '2fecd27e-f3ce-47ad-8492-c3ea72ac45e3', NULL, 1803989640000, NULL);
INSERT INTO public.checkback_inbox VALUES (11, 'b05a8fa2-25e3-4230-80fe-389b5f8680d4', 'notification', 'Not allowed here.', 'the application', '{}', NULL, 'team:elsewhere:1', 'blocked', 1803988800000, 1, NULL, 'destination_not_allowed', '1fa77193-d65c-441e-954c-2664b1a16e17', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (1, '3c6e4d9e-a1a5-45cc-b72e-2140c304bdfc', 'message', '{"tool": "keep", "name": "Zoë’s 🔑"}', 'ada', '{}', '73862648-2f61-4623-b962-7cc124d44618', 'team:dm:ada', 'done', 1803988800000, 1, 'team:ada', NULL, '6a21e5e8-1217-4688-b5d4-97fb212b86b4', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (10, 'ec163bae-ff75-4112-a899-d506328bdb1f', 'notification', 'It shipped.', 'warehouse', '{}', NULL, 'team:ops:done', 'done', 1803988800000, 1, NULL, NULL, 'be7dc15e-15d4-46d5-a123-03fb3433b51d', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (15, '85a96f4f-f718-4563-85c5-9cbf1c4c176a', 'message', '{"tool": "schedule_follow_up", "instruction": "Stand-up.", "cron": "0 9 * * 1-5", "post_as_is": true}', 'ada', '{}', '34f590da-64e4-4e9e-9450-e1216fd432b7', 'team:ops:repeats', 'done', 1803988980000, 1, 'team:ada', NULL, 'dbf832d4-85fb-4ca6-9c45-aa142fe46300', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (3, '06501d7a-135a-4471-9ef3-84dd9a6e7785', 'message', '{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}', 'cleo', '{}', 'bc17bbe9-48a7-4834-8183-73f70431728d', 'web:kept', 'done', 1803988800000, 1, 'web:cleo', NULL, 'c39faf42-028e-410f-ba4d-16cee68320eb', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (4, 'ebea21b4-e833-47de-8cbc-1f10ccc5e930', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', '22584855-6af1-403e-ba89-f3baca974053', 'team:ops:done', 'done', 1803988800000, 1, 'team:ada', NULL, '4fc1c1ea-4f62-4891-ae96-c138f7ee153d', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (22, '770e5d95-b7b1-4e4a-b660-645c56161165', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', 'f6f40545-c7c3-4229-9e21-402666b85efb', 'team:closed:busy', 'done', 1803988980000, 1, 'team:ada', NULL, '97f642fd-8f77-498c-8c26-3021bdb81c4b', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (5, '03eb844a-7d35-41b4-8998-f31f6a16258c', 'message', '{"tool": "schedule_follow_up", "instruction": "Look quietly.", "delay_minutes": 2, "only_if_news": true}', 'ada', '{}', '02e6417d-1137-4b1b-ab9d-2b4db7d91f8d', 'team:ops:done', 'done', 1803988800000, 1, 'team:ada', NULL, '3a232f55-6ee6-40d0-bb8e-18ecc106508a', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (9, 'b175940b-c4cb-4ed1-a9e2-e892fd595ba2', 'message', 'Please crash.', 'ada', '{}', 'fabf7725-5f6c-46da-868b-9ab2478b0138', 'team:ops:failing', 'failed', 1803988800000, 3, 'team:ada', 'agent_error', 'fa97b71f-890e-4f7a-9a57-e83551d826ba', NULL, 1803988805000, NULL);
INSERT INTO public.checkback_inbox VALUES (6, '26f37b30-e4ac-4bd2-b581-cd2f5ce17008', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', '72dd5d93-08bc-4a3d-8c08-534a5405122f', 'team:ops:archived', 'done', 1803988800000, 1, 'team:ada', NULL, 'e6b3de9c-b875-46fb-b7d4-1aa8330b9342', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (7, '42fa2b64-fd55-4ed6-b173-8db4507a4a86', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 60}', 'ada', '{}', '7b214fec-4afe-40d4-b9c1-648a0bc0f9ae', 'team:ops:failing', 'done', 1803988800000, 1, 'team:ada', NULL, '3df58f46-2709-4485-a5e6-c6cf6fd7493c', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (8, '2d95373e-5e46-4604-b2e0-42bb7fbe6245', 'message', 'Never answered.', 'ada', '{}', '075651a1-3649-4455-8201-57d80eabbc30', 'team:ops:failing', 'cancelled', 1803988800000, 0, 'team:ada', 'stopped', NULL, NULL, 1803988800000, NULL);
INSERT INTO public.checkback_inbox VALUES (16, '89f9fa66-17f5-46df-ac1b-abb305de4591', 'message', '{"tool": "watch", "instruction": "Built.", "check": "build", "contains": "succeeded"}', 'ada', '{}', '0a5f7291-07b3-41df-ad89-166a585d1308', 'team:ops:check', 'done', 1803988980000, 1, 'team:ada', NULL, '3ae5106b-81f6-4dc5-a1ab-85a9746b81b5', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (20, 'fd18ab34-ffcd-45ae-8db1-7942d466f08e', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', '26d9ead9-8249-4104-9504-d40a8ee8680a', 'team:ops:silent', 'done', 1803988980000, 1, 'team:ada', NULL, 'dc0b9150-d8fd-4df2-aac0-ec5d6a863df0', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (12, '2efb0833-c517-4842-be47-ca5b37ab86e7', 'message', '{"tool": "schedule_follow_up", "instruction": "Private.", "delay_minutes": 660, "key": "night"}', 'ada', '{}', '70f9d519-00d7-46b3-81fa-fcfc48ad2a64', 'team:dm:ada', 'done', 1803988980000, 1, 'team:ada', NULL, 'cb064abb-0216-4078-8291-9cd6e868fde6', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (17, '570f7153-9a0c-434f-b7eb-75d6e53f8677', 'message', '{"tool": "watch", "instruction": "Deployed.", "event": "deploy", "contains": "api"}', 'ada', '{}', '4c880400-60a4-45e2-8f04-f6094ff89c7e', 'team:ops:event', 'done', 1803988980000, 1, 'team:ada', NULL, '8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (13, '34a9011e-0552-4798-a813-e2eb057e3b71', 'message', '{"tool": "schedule_follow_up", "instruction": "Renew the lease.", "run_at": "2027-06-01 09:00"}', 'ada', '{}', '79d27529-71cb-4157-ab9f-8b87af0b2d40', 'team:ops:far', 'done', 1803988980000, 1, 'team:ada', NULL, 'ab2465aa-59f8-402c-8c52-61037571bc78', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (18, 'c117b09c-1565-4819-aafb-c130527c701e', 'pause_end', '', '', '{}', NULL, 'team:ops:paused', 'pending', 1803988980000, 0, NULL, NULL, NULL, 1803996180000, NULL, NULL);
INSERT INTO public.checkback_inbox VALUES (14, '997c3c75-9bd1-47bd-842e-3e148ea0fe55', 'message', '{"tool": "schedule_follow_up", "instruction": "Twice a day.", "every_minutes": 720, "until": "2d"}', 'ada', '{}', '220f4627-f77e-438f-aac2-d9b0ca062f03', 'team:ops:repeats', 'done', 1803988980000, 1, 'team:ada', NULL, '1a2930bd-f0c3-420b-8a85-588b93f5e747', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (19, '14a33aec-7ee1-4d65-89f4-aca0bc0dd314', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', '990ba62e-1b71-4519-8747-c17917b09bda', 'team:ops:busy', 'done', 1803988980000, 1, 'team:ada', NULL, 'b6aa9705-60a5-4346-801c-f4e9d860f673', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (21, '68b3b589-a14d-442d-b945-3535aef02560', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', '3b4be0a3-5909-496f-b5d5-585f12c614df', 'team:support:busy', 'done', 1803988980000, 1, 'team:ada', NULL, '77db4d96-534d-414a-9f14-47022cea7123', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (24, 'a02a72a0-da3e-4290-9971-256007c85dce', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}', 'ada', '{}', '5e62f7e4-239a-4927-a5ba-70ebf76ca32a', 'team:support:1', 'done', 1803988980000, 1, 'team:ada', NULL, '57cc7cf9-7aed-42fd-bc8a-8da369814016', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (23, 'c58d928f-15c8-4de8-821b-2e7b695e5879', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '{}', 'e10a9a4c-0032-4b6a-8894-d01be34c7219', 'team:dm:busy', 'done', 1803988980000, 1, 'team:ada', NULL, '09e94a56-09d6-41d7-bc7e-41cc642ceaf9', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (25, 'f94acdc9-0d44-4b95-b655-e3b6e9c5e6ad', 'message', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}', 'ada', '{}', '43b2314a-5dcc-4372-9620-8feb291f167d', 'team:closed:1', 'done', 1803988980000, 1, 'team:ada', NULL, 'a1ed9d37-3539-4c6c-98f4-6a1562f84a5e', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (26, '88d49c73-8fcd-4fc0-95b1-4aadc2d1a133', 'message', '{"tool": "schedule_follow_up", "instruction": "This will hang.", "delay_minutes": 12}', 'ada', '{}', '578bb6b3-1109-4207-b7b5-2be7d2db9b86', 'team:ops:killed', 'done', 1803988980000, 1, 'team:ada', NULL, '99e7701e-ed1f-417f-9349-e065e1a6a841', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_inbox VALUES (29, '7b3802c2-b1ec-4299-9c8a-93fd60348c13', 'message', 'Are you there?', 'ada', '{}', '35dab6ad-d618-4dcb-aab0-1bce448a9b84', 'team:ops:unanswered', 'pending', 1803989700000, 0, 'team:ada', NULL, NULL, 1803989700000, NULL, NULL);
INSERT INTO public.checkback_inbox VALUES (27, 'f727170a-ee9e-4c10-8f8a-9f3981106821', 'message', 'Something costly.', 'ada', '{}', '212cab15-7d2a-4b84-8bec-6fdeb6245fea', 'team:ops:costly', 'held', 1803989640000, 0, 'team:ada', 'daily_cap', NULL, 1803990540000, NULL, 2);
INSERT INTO public.checkback_inbox VALUES (28, 'd8fb2229-ab19-47cc-b908-19263fd462de', 'notification', 'Something costly.', 'the application', '{}', NULL, 'team:ops:capped', 'held', 1803989640000, 0, NULL, 'daily_cap', NULL, 1803990540000, NULL, 2);
INSERT INTO public.checkback_inbox VALUES (30, 'bb1f39bf-d85d-466d-983e-e1e7b8a92ec1', 'notification', 'Unread news.', 'the application', '{}', NULL, 'team:ops:notified', 'pending', 1803989700000, 0, NULL, NULL, NULL, 1803989700000, NULL, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/cd072cd8-be6f-4f62-ac4c-09c28206e7e3', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/3906a7c8-603d-41d4-89e7-a54d87bdc1f7', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/73862648-2f61-4623-b962-7cc124d44618', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/d9d4654f-ec8d-4819-bb40-d6bab2c8e012', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/web/bc17bbe9-48a7-4834-8183-73f70431728d', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/22584855-6af1-403e-ba89-f3baca974053', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/02e6417d-1137-4b1b-ab9d-2b4db7d91f8d', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/72dd5d93-08bc-4a3d-8c08-534a5405122f', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/7b214fec-4afe-40d4-b9c1-648a0bc0f9ae', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/f1c00aff-cdfa-41b3-90a8-bcea0d8682fb', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/075651a1-3649-4455-8201-57d80eabbc30', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/5283fc1d-08b6-40b4-941a-703838563f5f', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/fabf7725-5f6c-46da-868b-9ab2478b0138', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('notify/team:ops:done/f3d6f0d55b053fdeb0116c2eaffd74e9113b2fd19d7d0675fd8c87a430993b8d', 1803988800000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/70f9d519-00d7-46b3-81fa-fcfc48ad2a64', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/79d27529-71cb-4157-ab9f-8b87af0b2d40', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/220f4627-f77e-438f-aac2-d9b0ca062f03', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/34f590da-64e4-4e9e-9450-e1216fd432b7', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/0a5f7291-07b3-41df-ad89-166a585d1308', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/4c880400-60a4-45e2-8f04-f6094ff89c7e', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/1b50f1fa-9386-4ed2-8bbb-feac91ae4187', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/990ba62e-1b71-4519-8747-c17917b09bda', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/26d9ead9-8249-4104-9504-d40a8ee8680a', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/3b4be0a3-5909-496f-b5d5-585f12c614df', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/f6f40545-c7c3-4229-9e21-402666b85efb', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/e10a9a4c-0032-4b6a-8894-d01be34c7219', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/5e62f7e4-239a-4927-a5ba-70ebf76ca32a', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/43b2314a-5dcc-4372-9620-8feb291f167d', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/578bb6b3-1109-4207-b7b5-2be7d2db9b86', 1803988980000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/ce3470d1-b91d-4352-ad72-140902706d86', 1803989040000, NULL);
INSERT INTO public.checkback_notes VALUES ('held/f2c4cg2hbp/20270302120800/agent_not_allowed', 1803989280000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/212cab15-7d2a-4b84-8bec-6fdeb6245fea', 1803989640000, NULL);
INSERT INTO public.checkback_notes VALUES ('message/team/35dab6ad-d618-4dcb-aab0-1bce448a9b84', 1803989700000, NULL);
INSERT INTO public.checkback_outbox VALUES (8, '2879abd7-5827-4b14-b6ac-eee5a8d106b3', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f2sccy3e7e"], "refused_turn": null}', '2879abd7-5827-4b14-b6ac-eee5a8d106b3', 1798208850175, 'team:ops:archived', 'done', 1803988800000, 1, 'team:ada', NULL, 'e6b3de9c-b875-46fb-b7d4-1aa8330b9342', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (1, '5594aa6b-342f-4d0a-ba5e-4842fab428f7', 'notice', 'Your time zone is Europe/Berlin. It is Tue 2027-03-02 13:00 Europe/Berlin.', true, 0, '{"reply_to": {}, "ungated": true, "first": true, "last": true}', '5594aa6b-342f-4d0a-ba5e-4842fab428f7', 1798208849827, 'team:dm:ada', 'done', 1803988800000, 1, 'team:ada', NULL, '62e6e282-e5c1-457c-b8c3-a967b36711eb', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (2, '0442027a-af1f-495b-bf86-589578df43e4', 'notice', 'Your quiet hours are 22:00-07:00 (Europe/Berlin). Follow-ups wait for their end.', true, 0, '{"reply_to": {}, "ungated": true, "first": true, "last": true}', '0442027a-af1f-495b-bf86-589578df43e4', 1798208849856, 'team:dm:ada', 'done', 1803988800000, 1, 'team:ada', NULL, '13167ae8-d9dc-4b37-b628-33811a71a723', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (13, '9bbafdcc-6642-430f-b835-ddefb4b2e9ad', 'notice', 'Sorry, I could not answer: something went wrong on my side. Please try again.', true, 0, '{"reply_to": {}, "first": true, "last": true}', '9bbafdcc-6642-430f-b835-ddefb4b2e9ad', 1798208850368, 'team:ops:failing', 'done', 1803988805000, 1, 'team:ada', NULL, 'fa97b71f-890e-4f7a-9a57-e83551d826ba', NULL, 1803988805000, NULL);
INSERT INTO public.checkback_outbox VALUES (3, '9e656acf-0641-469a-8b59-f4e629439f25', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": [], "refused_turn": null}', '9e656acf-0641-469a-8b59-f4e629439f25', 1798208849961, 'team:dm:ada', 'done', 1803988800000, 1, 'team:ada', NULL, '6a21e5e8-1217-4688-b5d4-97fb212b86b4', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (9, '811a5873-c5a9-4e7e-90d7-05a99a7925a4', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f66g7yv59q"], "refused_turn": null}', '811a5873-c5a9-4e7e-90d7-05a99a7925a4', 1798208850198, 'team:ops:failing', 'done', 1803988800000, 1, 'team:ada', NULL, '3df58f46-2709-4485-a5e6-c6cf6fd7493c', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (5, '9d49a59c-7f1e-4b7e-baf4-fbd32a371bde', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f2u8ac25pz"], "refused_turn": null}', '9d49a59c-7f1e-4b7e-baf4-fbd32a371bde', 1798208850089, 'web:kept', 'done', 1803988800000, 1, 'web:cleo', NULL, 'c39faf42-028e-410f-ba4d-16cee68320eb', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (6, '60b805e0-d665-4882-8e11-7bff8b32ceee', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f749e4urcc"], "refused_turn": null}', '60b805e0-d665-4882-8e11-7bff8b32ceee', 1798208850124, 'team:ops:done', 'done', 1803988800000, 1, 'team:ada', NULL, '4fc1c1ea-4f62-4891-ae96-c138f7ee153d', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (10, '5a5a17cb-9a70-4c5b-b065-1615f5f30653', 'notice', 'Cancelled `f66g7yv59q`: Report.', true, 0, '{"reply_to": {}, "ungated": true, "first": true, "last": true}', '5a5a17cb-9a70-4c5b-b065-1615f5f30653', 1798208850221, 'team:ops:failing', 'done', 1803988800000, 1, 'team:ada', NULL, '865adf9c-9f8f-471d-b49b-877c0c874a96', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (7, '6d41a698-2178-45cc-a5e1-88627cfb2951', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f3g94wuvkr"], "refused_turn": null}', '6d41a698-2178-45cc-a5e1-88627cfb2951', 1798208850151, 'team:ops:done', 'done', 1803988800000, 1, 'team:ada', NULL, '3a232f55-6ee6-40d0-bb8e-18ecc106508a', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (18, '2d701c97-aa6b-48f2-bc69-56e49d4c3da2', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f7eh39snwk"], "refused_turn": null}', '2d701c97-aa6b-48f2-bc69-56e49d4c3da2', 1798208850471, 'team:ops:repeats', 'done', 1803988980000, 1, 'team:ada', NULL, '1a2930bd-f0c3-420b-8a85-588b93f5e747', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (11, '38ca69cb-80b1-442b-9d16-215518ee166d', 'notice', 'Stopped. Nothing was pending. Nothing more is posted here until someone writes.', true, 0, '{"reply_to": {}, "ungated": true, "first": true, "last": true}', '38ca69cb-80b1-442b-9d16-215518ee166d', 1798208850247, 'team:ops:failing', 'done', 1803988800000, 1, 'team:ada', NULL, '43aedfd0-45d8-4b0f-8d6a-c11963747ac8', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (16, 'b2dae4c9-608f-4bad-9d5c-802811bf6dd8', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f28vfzyg93"], "refused_turn": null}', 'b2dae4c9-608f-4bad-9d5c-802811bf6dd8', 1798208850418, 'team:dm:ada', 'done', 1803988980000, 1, 'team:ada', NULL, 'cb064abb-0216-4078-8291-9cd6e868fde6', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (12, '13fd5009-4452-429b-b7f8-890564b6d031', 'agent', 'About: It shipped. (after 4 lines)', false, 0, '{"askers": [], "agents": [], "first": true, "last": true, "confirms": [], "refused_turn": null}', '13fd5009-4452-429b-b7f8-890564b6d031', 1798208850337, 'team:ops:done', 'done', 1803988800000, 1, NULL, NULL, 'be7dc15e-15d4-46d5-a123-03fb3433b51d', NULL, 1803988800000, NULL);
INSERT INTO public.checkback_outbox VALUES (15, '98ddac59-e931-426f-a550-292e3f7aa00f', 'agent', 'About: Report. (after 6 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}', '98ddac59-e931-426f-a550-292e3f7aa00f', 1798208850381, 'team:ops:done', 'done', 1803988860000, 1, 'team:ada', NULL, '1debfb19-6ab7-4dd5-a21c-8a4249cdeb11', NULL, 1803988860000, NULL);
INSERT INTO public.checkback_outbox VALUES (14, '79448838-8fbc-4c12-98ec-9ca57f5e124d', 'agent', 'About: Report. (after 2 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}', NULL, 1798208850381, 'team:ops:archived', 'failed', 1803988860000, 1, 'team:ada', 'The room is archived', '3314d505-1d03-438b-955b-f56cdaa3df9e', NULL, 1803988860000, NULL);
INSERT INTO public.checkback_outbox VALUES (17, 'dc0e7e63-68f6-40d6-8c89-59a8831f3d40', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f7yq7v6t8k"], "refused_turn": null}', 'dc0e7e63-68f6-40d6-8c89-59a8831f3d40', 1798208850445, 'team:ops:far', 'done', 1803988980000, 1, 'team:ada', NULL, 'ab2465aa-59f8-402c-8c52-61037571bc78', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (20, 'd34c75e8-ab3b-488f-9043-9e9a3f7367c1', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f9bfrcjzfr"], "refused_turn": null}', 'd34c75e8-ab3b-488f-9043-9e9a3f7367c1', 1798208850516, 'team:ops:check', 'done', 1803988980000, 1, 'team:ada', NULL, '3ae5106b-81f6-4dc5-a1ab-85a9746b81b5', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (19, '7114ef60-f77e-49b5-90bf-1be003887cac', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f9wgzmfhhx"], "refused_turn": null}', '7114ef60-f77e-49b5-90bf-1be003887cac', 1798208850491, 'team:ops:repeats', 'done', 1803988980000, 1, 'team:ada', NULL, 'dbf832d4-85fb-4ca6-9c45-aa142fe46300', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (21, '3655a0fc-714c-4503-9477-dd660c8c15f3', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f44qgu9xc5"], "refused_turn": null}', '3655a0fc-714c-4503-9477-dd660c8c15f3', 1798208850561, 'team:ops:event', 'done', 1803988980000, 1, 'team:ada', NULL, '8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (22, '0d75bd9b-5c42-46a6-9bf8-d132edc6a7df', 'notice', 'Paused until Tue 2027-03-02 15:03 Europe/Berlin. Follow-ups still run, but post nothing here.', true, 0, '{"reply_to": {}, "ungated": true, "first": true, "last": true}', '0d75bd9b-5c42-46a6-9bf8-d132edc6a7df', 1798208850613, 'team:ops:paused', 'done', 1803988980000, 1, 'team:ada', NULL, '4f236b4d-f6f2-4c47-8a28-44b0bff87ffa', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (23, '40ce771d-fd77-42df-8963-89279edd4547', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f744d6jext"], "refused_turn": null}', '40ce771d-fd77-42df-8963-89279edd4547', 1798208850631, 'team:ops:busy', 'done', 1803988980000, 1, 'team:ada', NULL, 'b6aa9705-60a5-4346-801c-f4e9d860f673', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (24, '26125db6-c995-46a4-a203-18e715076b75', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f9v86b629z"], "refused_turn": null}', '26125db6-c995-46a4-a203-18e715076b75', 1798208850652, 'team:ops:silent', 'done', 1803988980000, 1, 'team:ada', NULL, 'dc0b9150-d8fd-4df2-aac0-ec5d6a863df0', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (34, '99830138-3f01-4c02-a2ad-185779caa1b4', 'agent', 'About: Report. (after 2 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}', NULL, 1798208850922, 'team:ops:busy', 'pending', 1803989040000, 2, 'team:ada', 'busy', 'c8db0fae-1662-496c-9b1a-aee0953d6f85', 1803990240000, NULL, NULL);
INSERT INTO public.checkback_outbox VALUES (25, 'fbdd87c7-f295-4b9e-8f5f-2109c7468c0a', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f7ejmm4nzc"], "refused_turn": null}', 'fbdd87c7-f295-4b9e-8f5f-2109c7468c0a', 1798208850674, 'team:support:busy', 'done', 1803988980000, 1, 'team:ada', NULL, '77db4d96-534d-414a-9f14-47022cea7123', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (26, '07d37b4d-d917-4667-bf3e-e7d5fcee1954', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f3ds2h8bkf"], "refused_turn": null}', '07d37b4d-d917-4667-bf3e-e7d5fcee1954', 1798208850704, 'team:closed:busy', 'done', 1803988980000, 1, 'team:ada', NULL, '97f642fd-8f77-498c-8c26-3021bdb81c4b', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (27, 'dc85494d-9ded-4755-8ba4-18bc0a79e6af', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f24mdsdzsq"], "refused_turn": null}', 'dc85494d-9ded-4755-8ba4-18bc0a79e6af', 1798208850761, 'team:dm:busy', 'done', 1803988980000, 1, 'team:ada', NULL, '09e94a56-09d6-41d7-bc7e-41cc642ceaf9', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (31, '41c28c52-8673-42d5-b3d2-997f82ec88ff', 'agent', 'About: Report. (after 2 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}', NULL, 1798208850922, 'team:ops:silent', 'running', 1803989040000, 1, 'team:ada', 'no answer', '3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a', 1803989040000, NULL, NULL);
INSERT INTO public.checkback_outbox VALUES (28, 'df8a1b19-1399-4064-b71e-758ea66ddd84', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f2c4cg2hbp"], "refused_turn": null}', 'df8a1b19-1399-4064-b71e-758ea66ddd84', 1798208850815, 'team:support:1', 'done', 1803988980000, 1, 'team:ada', NULL, '57cc7cf9-7aed-42fd-bc8a-8da369814016', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (29, '8cfe5810-9653-4dd2-a682-13dd67f254da', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f3hjv3fqgn"], "refused_turn": null}', '8cfe5810-9653-4dd2-a682-13dd67f254da', 1798208850869, 'team:closed:1', 'done', 1803988980000, 1, 'team:ada', NULL, 'a1ed9d37-3539-4c6c-98f4-6a1562f84a5e', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (30, '202aae32-c13a-4a75-adb3-c6608193945c', 'agent', 'Noted.', true, 0, '{"reply_to": {}, "first": true, "last": true, "confirms": ["f3gxb94gwe"], "refused_turn": null}', '202aae32-c13a-4a75-adb3-c6608193945c', 1798208850897, 'team:ops:killed', 'done', 1803988980000, 1, 'team:ada', NULL, '99e7701e-ed1f-417f-9349-e065e1a6a841', NULL, 1803988980000, NULL);
INSERT INTO public.checkback_outbox VALUES (32, '8a4da77f-3b9b-43a2-8596-89ab2346ecdf', 'agent', 'About: Report. (after 2 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}', NULL, 1798208850922, 'team:dm:busy', 'cancelled', 1803989040000, 1, 'team:ada', 'follow_up_changed', 'cec71afd-3637-4398-992e-a5fb481be77c', NULL, 1803989040000, NULL);
INSERT INTO public.checkback_outbox VALUES (33, 'ceb3b533-0389-458a-b4ed-199c2f8e6aee', 'agent', 'About: Report. (after 2 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["support"], "first": true, "last": true, "confirms": [], "refused_turn": null}', NULL, 1798208850922, 'team:support:busy', 'held', 1803989040000, 0, 'team:ada', 'agent_not_allowed', 'beacfd25-3b05-4c90-a383-e96701cb6ba3', NULL, NULL, 2);
INSERT INTO public.checkback_outbox VALUES (36, '3d5ffb25-8122-4edf-9903-c3417a1f439a', 'notice', 'Cancelled `f24mdsdzsq`: Report.', true, 0, '{"reply_to": {}, "ungated": true, "first": true, "last": true}', '3d5ffb25-8122-4edf-9903-c3417a1f439a', 1798208850967, 'team:dm:busy', 'done', 1803989040000, 1, 'team:ada', NULL, 'fb23bfc8-e269-4927-bc28-a3d78c7a0661', NULL, 1803989040000, NULL);
INSERT INTO public.checkback_outbox VALUES (35, '68c16af6-bbf0-4dbf-8364-25e650737951', 'agent', 'About: Report. (after 2 lines)', false, 0, '{"askers": ["team:ada"], "agents": ["generalist"], "first": true, "last": true, "confirms": [], "refused_turn": null}', NULL, 1798208850922, 'team:closed:busy', 'blocked', 1803989040000, 1, 'team:ada', 'destination_not_allowed', '2fecd27e-f3ce-47ad-8492-c3ea72ac45e3', NULL, 1803989640000, NULL);
INSERT INTO public.checkback_outbox VALUES (37, '1c6a0dd8-20bc-4672-85d5-a15453b3a5dc', 'notice', 'Today''s budget is spent, so this waits until tomorrow or until an admin raises it.', true, 0, '{"reply_to": {}, "first": true, "last": true}', '1c6a0dd8-20bc-4672-85d5-a15453b3a5dc', 1798208851113, 'team:ops:costly', 'done', 1803989640000, 1, 'team:ada', NULL, '4edc660a-f02d-4a4c-82ba-e903d62f47c2', NULL, 1803989640000, NULL);
INSERT INTO public.checkback_outbox VALUES (38, 'f4a84781-39fe-4961-9edd-ade68f79a187', 'notice', 'Today''s budget is spent, so this waits until tomorrow or until an admin raises it.', false, 0, '{"askers": [], "agents": [], "first": true, "last": true}', 'f4a84781-39fe-4961-9edd-ade68f79a187', 1798208851130, 'team:ops:capped', 'done', 1803989640000, 1, NULL, NULL, '5c19f5a7-20bc-4275-bf0e-f6f720f30e5f', NULL, 1803989640000, NULL);
INSERT INTO public.checkback_outbox VALUES (39, '4a49c334-da6d-474a-b00a-1189e206b1e6', 'cleanup', '60b805e0-d665-4882-8e11-7bff8b32ceee', true, 0, '{}', NULL, NULL, 'team:ops:done', 'pending', 1803989700000, 0, NULL, NULL, NULL, 1803989700000, NULL, NULL);
INSERT INTO public.checkback_passes VALUES ('663094bdbd9d71731e17340686cee1755dd313d535456de2ae7fd1c468650803', 'invite', 'web:cleo', 'Cleo', false, 4951808850102);
INSERT INTO public.checkback_passes VALUES ('e2336a996c46d5c108b56ab521ae9056fcda96366874a5df689b881d5293be6f', 'session', 'web:cleo', 'Cleo', false, 4951808850106);
INSERT INTO public.checkback_people VALUES ('team:ben', NULL, NULL, NULL, 1803988800000);
INSERT INTO public.checkback_people VALUES ('web:cleo', NULL, NULL, 'web:kept', NULL);
INSERT INTO public.checkback_people VALUES ('team:ada', 'Europe/Berlin', '22:00-07:00', 'team:ops:unanswered', NULL);
INSERT INTO public.checkback_records VALUES ('loans', 'Zoë’s 🔑', '{"item": "Zo\u00eb\u2019s \ud83d\udd11", "days": 3}', 'team:ada');
INSERT INTO public.checkback_records VALUES ('settings', 'greeting', '{"text": "it''s \\ \"quoted\"\n\u0000"}', NULL);
INSERT INTO public.checkback_shown VALUES (1, 'web:kept', 'bc17bbe9-48a7-4834-8183-73f70431728d', 'person', '{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}', true, 1803988800000, 'web:cleo');
INSERT INTO public.checkback_shown VALUES (2, 'web:kept', '9d49a59c-7f1e-4b7e-baf4-fbd32a371bde', 'agent', 'Noted.
⏰ Tue 2027-03-02 13:30 UTC · `f2u8ac25pz`', true, 1803988800000, 'web:cleo');
INSERT INTO public.checkback_spend VALUES ('day/2027-03-02/agent/support', 30000, 300, 3, 1803989040000);
INSERT INTO public.checkback_spend VALUES ('thread/team:closed:busy/20270302T120300.000000', 10000, 100, 1, 1803989040000);
INSERT INTO public.checkback_spend VALUES ('thread/team:dm:busy/20270302T120300.000000', 10000, 100, 1, 1803989040000);
INSERT INTO public.checkback_spend VALUES ('thread/team:ops:busy/20270302T120300.000000', 10000, 100, 1, 1803989040000);
INSERT INTO public.checkback_spend VALUES ('thread/team:ops:silent/20270302T120300.000000', 10000, 100, 1, 1803989040000);
INSERT INTO public.checkback_spend VALUES ('thread/team:support:busy/20270302T120300.000000', 10000, 100, 1, 1803989040000);
INSERT INTO public.checkback_spend VALUES ('thread/team:ops:capped/20270302T121400.000000', 0, 0, 0, 1803989640000);
INSERT INTO public.checkback_spend VALUES ('thread/team:ops:archived/20270302T120000.000000', 10000, 100, 1, 1803988860000);
INSERT INTO public.checkback_spend VALUES ('day/2027-03-02', 340000, 3400, 34, 1803989700000);
INSERT INTO public.checkback_spend VALUES ('day/2027-03-02/agent/generalist', 310000, 3100, 31, 1803989700000);
INSERT INTO public.checkback_spend VALUES ('day/2027-03-02/unprompted', 100000, 1000, 10, 1803989700000);
INSERT INTO public.checkback_spend VALUES ('settled/day/2027-03-02', 340000, 3400, 34, 1803989700000);
INSERT INTO public.checkback_spend VALUES ('settled/day/2027-03-02/unprompted', 100000, 1000, 10, 1803989700000);
INSERT INTO public.checkback_spend VALUES ('thread/team:ops:killed/20270302T120300.000000', 10000, 100, 1, 1803989700000);
INSERT INTO public.checkback_spend VALUES ('thread/team:ops:done/20270302T120000.000000', 30000, 300, 3, 1803988920000);
INSERT INTO public.checkback_state VALUES ('mode', 1, '{"served": true}');
INSERT INTO public.checkback_state VALUES ('policy', 2, '{"enabled": true, "allowed_destinations": ["web", "team:dm", "team:ops", "team:support"], "quiet_hours": "01:00-02:00", "max_dollars_per_turn": 5.0, "max_dollars_per_day": 3.0, "allowed_agent_ids": ["generalist"]}');
INSERT INTO public.checkback_threads VALUES ('team:elsewhere:1', 'team', '', 1803988800000, 0, 0, 0, 0, 0, false, false, false, '{}', 'team:elsewhere', NULL, NULL, NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:dm:ben', 'team', '', 1803988800000, 0, 1, 0, 2, 0, true, false, false, '{}', 'team:dm', 'team:ben', NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('web:kept', 'web', '{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", …', 1803988800000, 0, 0, 0, 2, 0, true, false, false, '{}', 'web', 'web:cleo', NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, 1803994200000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:dm:ada', 'team', 'timezone Europe/Berlin', 1803988800000, 0, 0, 0, 4, 0, true, false, false, '{}', 'team:dm', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, 1804053600000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:failing', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 60}', 1803988800000, 3, 1, 0, 4, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:check', 'team', '{"tool": "watch", "instruction": "Built.", "check": "build", "contains": "succe…', 1803988980000, 0, 0, 0, 2, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, 1804075380000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:far', 'team', '{"tool": "schedule_follow_up", "instruction": "Renew the lease.", "run_at": "20…', 1803988980000, 0, 0, 0, 2, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, 1806580980000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:archived', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988800000, 0, 0, 0, 4, 1, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988800000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:event', 'team', '{"tool": "watch", "instruction": "Deployed.", "event": "deploy", "contains": "a…', 1803988980000, 0, 0, 0, 2, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, 1804075380000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:repeats', 'team', '{"tool": "schedule_follow_up", "instruction": "Twice a day.", "every_minutes": …', 1803988980000, 0, 0, 0, 4, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, 1804053600000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:code', 'team', '', 1803988980000, 0, 0, 0, 0, 0, false, false, false, '{}', 'team:ops', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1803996180000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:paused', 'team', 'pause 2h', 1803988980000, 1, 0, 0, 0, 0, true, false, false, '{}', NULL, 'team:ada', NULL, NULL, 1803988980000, NULL, 1803988980000, 1803996180000, NULL, 1803996180000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:killed', 'team', '{"tool": "schedule_follow_up", "instruction": "This will hang.", "delay_minutes…', 1803988980000, 0, 0, 0, 2, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, 1803989700000, NULL, '9f278bbdeccde246', NULL, 1, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:silent', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988980000, 0, 0, 0, 4, 1, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, 1803989040000, NULL, NULL, NULL, 1, NULL);
INSERT INTO public.checkback_threads VALUES ('team:support:1', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}', 1803988980000, 0, 0, 0, 2, 0, false, false, false, '{}', 'team:support', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:closed:1', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}', 1803988980000, 0, 0, 0, 2, 0, false, false, false, '{}', 'team:closed', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:costly', 'team', 'Something costly.', 1803989640000, 0, 0, 0, 1, 0, false, false, false, '{}', 'team:ops', 'team:ada', NULL, 'daily_cap', 1803989640000, NULL, NULL, NULL, NULL, 1803990540000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:dm:busy', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988980000, 1, 0, 0, 4, 0, true, false, false, '{}', 'team:dm', 'team:ada', NULL, NULL, 1803989040000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:closed:busy', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988980000, 0, 0, 0, 4, 1, false, false, false, '{}', 'team:closed', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:support:busy', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988980000, 0, 0, 0, 4, 1, false, false, false, '{}', 'team:support', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:busy', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988980000, 0, 0, 0, 4, 1, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988980000, NULL, NULL, NULL, NULL, NULL, 1803990240000, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:capped', 'team', '', 1803989640000, 0, 0, 0, 1, 0, false, false, false, '{}', 'team:ops', NULL, NULL, 'daily_cap', NULL, 1803989640000, NULL, NULL, NULL, 1803990540000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:unanswered', 'team', 'Are you there?', 1803989700000, 0, 0, 0, 0, 0, true, false, false, '{}', NULL, 'team:ada', NULL, NULL, 1803989700000, NULL, NULL, NULL, 1803989700000, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:notified', 'team', '', 1803989700000, 0, 0, 0, 0, 0, true, false, false, '{}', NULL, NULL, NULL, NULL, NULL, 1803989700000, NULL, NULL, NULL, 1803989700000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_threads VALUES ('team:ops:done', 'team', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 1803988800000, 0, 0, 0, 9, 3, false, false, false, '{}', 'team:ops', 'team:ada', NULL, NULL, 1803988800000, 1803988800000, NULL, NULL, NULL, NULL, 1803989700000, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkback_transcript VALUES ('team:dm:ada', 1, 'person', '{"tool": "keep", "name": "Zoë’s 🔑"}', 'ada', '', '', 1803988800000, 1, 'team:ada', '6a21e5e8-1217-4688-b5d4-97fb212b86b4');
INSERT INTO public.checkback_transcript VALUES ('team:dm:ada', 2, 'agent', 'Noted.', '', '', '', 1803988800000, 1, 'team:ada', '6a21e5e8-1217-4688-b5d4-97fb212b86b4');
INSERT INTO public.checkback_transcript VALUES ('web:kept', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}', 'cleo', '', '', 1803988800000, 1, 'web:cleo', 'c39faf42-028e-410f-ba4d-16cee68320eb');
INSERT INTO public.checkback_transcript VALUES ('web:kept', 2, 'agent', 'Noted.', '', '', '', 1803988800000, 1, 'web:cleo', 'c39faf42-028e-410f-ba4d-16cee68320eb');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988800000, 1, 'team:ada', '4fc1c1ea-4f62-4891-ae96-c138f7ee153d');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 2, 'agent', 'Noted.', '', '', '', 1803988800000, 1, 'team:ada', '4fc1c1ea-4f62-4891-ae96-c138f7ee153d');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 3, 'person', '{"tool": "schedule_follow_up", "instruction": "Look quietly.", "delay_minutes": 2, "only_if_news": true}', 'ada', '', '', 1803988800000, 1, 'team:ada', '3a232f55-6ee6-40d0-bb8e-18ecc106508a');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 4, 'agent', 'Noted.', '', '', '', 1803988800000, 1, 'team:ada', '3a232f55-6ee6-40d0-bb8e-18ecc106508a');
INSERT INTO public.checkback_transcript VALUES ('team:ops:archived', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988800000, 1, 'team:ada', 'e6b3de9c-b875-46fb-b7d4-1aa8330b9342');
INSERT INTO public.checkback_transcript VALUES ('team:ops:archived', 2, 'agent', 'Noted.', '', '', '', 1803988800000, 1, 'team:ada', 'e6b3de9c-b875-46fb-b7d4-1aa8330b9342');
INSERT INTO public.checkback_transcript VALUES ('team:ops:failing', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 60}', 'ada', '', '', 1803988800000, 1, 'team:ada', '3df58f46-2709-4485-a5e6-c6cf6fd7493c');
INSERT INTO public.checkback_transcript VALUES ('team:ops:failing', 2, 'agent', 'Noted.', '', '', '', 1803988800000, 1, 'team:ada', '3df58f46-2709-4485-a5e6-c6cf6fd7493c');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 5, 'notification', 'It shipped.', 'warehouse', '', '', 1803988800000, 1, NULL, 'be7dc15e-15d4-46d5-a123-03fb3433b51d');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 6, 'agent', 'About: It shipped. (after 4 lines)', '', '', '', 1803988800000, 1, NULL, 'be7dc15e-15d4-46d5-a123-03fb3433b51d');
INSERT INTO public.checkback_transcript VALUES ('team:ops:failing', 3, 'person', 'Please crash.', 'ada', '', '', 1803988800000, 1, 'team:ada', NULL);
INSERT INTO public.checkback_transcript VALUES ('team:ops:failing', 4, 'notice', 'Sorry, I could not answer: something went wrong on my side. Please try again.', '', '', '', 1803988805000, 1, 'team:ada', 'fa97b71f-890e-4f7a-9a57-e83551d826ba');
INSERT INTO public.checkback_transcript VALUES ('team:ops:archived', 3, 'follow_up', 'Report.', 'f2sccy3e7e', '', '', 1803988860000, 1, 'team:ada', '3314d505-1d03-438b-955b-f56cdaa3df9e');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 7, 'follow_up', 'Report.', 'f749e4urcc', '', '', 1803988860000, 1, 'team:ada', '1debfb19-6ab7-4dd5-a21c-8a4249cdeb11');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 8, 'agent', 'About: Report. (after 6 lines)', '', '', '', 1803988860000, 1, 'team:ada', '1debfb19-6ab7-4dd5-a21c-8a4249cdeb11');
INSERT INTO public.checkback_transcript VALUES ('team:ops:archived', 4, 'unsent', 'About: Report. (after 2 lines)', '', '', '', 1803988860000, 1, 'team:ada', '3314d505-1d03-438b-955b-f56cdaa3df9e');
INSERT INTO public.checkback_transcript VALUES ('team:ops:done', 9, 'silence', 'No news.', '', '', '', 1803988920000, 1, 'team:ada', NULL);
INSERT INTO public.checkback_transcript VALUES ('team:dm:ada', 3, 'person', '{"tool": "schedule_follow_up", "instruction": "Private.", "delay_minutes": 660, "key": "night"}', 'ada', '', '', 1803988980000, 1, 'team:ada', 'cb064abb-0216-4078-8291-9cd6e868fde6');
INSERT INTO public.checkback_transcript VALUES ('team:dm:ada', 4, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', 'cb064abb-0216-4078-8291-9cd6e868fde6');
INSERT INTO public.checkback_transcript VALUES ('team:ops:far', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Renew the lease.", "run_at": "2027-06-01 09:00"}', 'ada', '', '', 1803988980000, 1, 'team:ada', 'ab2465aa-59f8-402c-8c52-61037571bc78');
INSERT INTO public.checkback_transcript VALUES ('team:ops:far', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', 'ab2465aa-59f8-402c-8c52-61037571bc78');
INSERT INTO public.checkback_transcript VALUES ('team:ops:repeats', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Twice a day.", "every_minutes": 720, "until": "2d"}', 'ada', '', '', 1803988980000, 1, 'team:ada', '1a2930bd-f0c3-420b-8a85-588b93f5e747');
INSERT INTO public.checkback_transcript VALUES ('team:ops:repeats', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '1a2930bd-f0c3-420b-8a85-588b93f5e747');
INSERT INTO public.checkback_transcript VALUES ('team:ops:repeats', 3, 'person', '{"tool": "schedule_follow_up", "instruction": "Stand-up.", "cron": "0 9 * * 1-5", "post_as_is": true}', 'ada', '', '', 1803988980000, 1, 'team:ada', 'dbf832d4-85fb-4ca6-9c45-aa142fe46300');
INSERT INTO public.checkback_transcript VALUES ('team:ops:repeats', 4, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', 'dbf832d4-85fb-4ca6-9c45-aa142fe46300');
INSERT INTO public.checkback_transcript VALUES ('team:ops:check', 1, 'person', '{"tool": "watch", "instruction": "Built.", "check": "build", "contains": "succeeded"}', 'ada', '', '', 1803988980000, 1, 'team:ada', '3ae5106b-81f6-4dc5-a1ab-85a9746b81b5');
INSERT INTO public.checkback_transcript VALUES ('team:ops:check', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '3ae5106b-81f6-4dc5-a1ab-85a9746b81b5');
INSERT INTO public.checkback_transcript VALUES ('team:ops:event', 1, 'person', '{"tool": "watch", "instruction": "Deployed.", "event": "deploy", "contains": "api"}', 'ada', '', '', 1803988980000, 1, 'team:ada', '8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0');
INSERT INTO public.checkback_transcript VALUES ('team:ops:event', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0');
INSERT INTO public.checkback_transcript VALUES ('team:ops:busy', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988980000, 1, 'team:ada', 'b6aa9705-60a5-4346-801c-f4e9d860f673');
INSERT INTO public.checkback_transcript VALUES ('team:ops:busy', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', 'b6aa9705-60a5-4346-801c-f4e9d860f673');
INSERT INTO public.checkback_transcript VALUES ('team:ops:silent', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988980000, 1, 'team:ada', 'dc0b9150-d8fd-4df2-aac0-ec5d6a863df0');
INSERT INTO public.checkback_transcript VALUES ('team:ops:silent', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', 'dc0b9150-d8fd-4df2-aac0-ec5d6a863df0');
INSERT INTO public.checkback_transcript VALUES ('team:support:busy', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988980000, 1, 'team:ada', '77db4d96-534d-414a-9f14-47022cea7123');
INSERT INTO public.checkback_transcript VALUES ('team:support:busy', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '77db4d96-534d-414a-9f14-47022cea7123');
INSERT INTO public.checkback_transcript VALUES ('team:closed:busy', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988980000, 1, 'team:ada', '97f642fd-8f77-498c-8c26-3021bdb81c4b');
INSERT INTO public.checkback_transcript VALUES ('team:closed:busy', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '97f642fd-8f77-498c-8c26-3021bdb81c4b');
INSERT INTO public.checkback_transcript VALUES ('team:dm:busy', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 1}', 'ada', '', '', 1803988980000, 1, 'team:ada', '09e94a56-09d6-41d7-bc7e-41cc642ceaf9');
INSERT INTO public.checkback_transcript VALUES ('team:dm:busy', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '09e94a56-09d6-41d7-bc7e-41cc642ceaf9');
INSERT INTO public.checkback_transcript VALUES ('team:support:1', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}', 'ada', '', '', 1803988980000, 1, 'team:ada', '57cc7cf9-7aed-42fd-bc8a-8da369814016');
INSERT INTO public.checkback_transcript VALUES ('team:support:1', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '57cc7cf9-7aed-42fd-bc8a-8da369814016');
INSERT INTO public.checkback_transcript VALUES ('team:closed:1', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "Report.", "delay_minutes": 5}', 'ada', '', '', 1803988980000, 1, 'team:ada', 'a1ed9d37-3539-4c6c-98f4-6a1562f84a5e');
INSERT INTO public.checkback_transcript VALUES ('team:closed:1', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', 'a1ed9d37-3539-4c6c-98f4-6a1562f84a5e');
INSERT INTO public.checkback_transcript VALUES ('team:ops:killed', 1, 'person', '{"tool": "schedule_follow_up", "instruction": "This will hang.", "delay_minutes": 12}', 'ada', '', '', 1803988980000, 1, 'team:ada', '99e7701e-ed1f-417f-9349-e065e1a6a841');
INSERT INTO public.checkback_transcript VALUES ('team:ops:killed', 2, 'agent', 'Noted.', '', '', '', 1803988980000, 1, 'team:ada', '99e7701e-ed1f-417f-9349-e065e1a6a841');
INSERT INTO public.checkback_transcript VALUES ('team:ops:silent', 3, 'follow_up', 'Report.', 'f9v86b629z', '', '', 1803989040000, 1, 'team:ada', '3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a');
INSERT INTO public.checkback_transcript VALUES ('team:ops:silent', 4, 'agent', 'About: Report. (after 2 lines)', '', '', '', 1803989040000, 1, 'team:ada', '3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a');
INSERT INTO public.checkback_transcript VALUES ('team:dm:busy', 3, 'follow_up', 'Report.', 'f24mdsdzsq', '', '', 1803989040000, 1, 'team:ada', 'cec71afd-3637-4398-992e-a5fb481be77c');
INSERT INTO public.checkback_transcript VALUES ('team:support:busy', 3, 'follow_up', 'Report.', 'f7ejmm4nzc', '', '', 1803989040000, 1, 'team:ada', 'beacfd25-3b05-4c90-a383-e96701cb6ba3');
INSERT INTO public.checkback_transcript VALUES ('team:support:busy', 4, 'agent', 'About: Report. (after 2 lines)', '', '', '', 1803989040000, 1, 'team:ada', 'beacfd25-3b05-4c90-a383-e96701cb6ba3');
INSERT INTO public.checkback_transcript VALUES ('team:ops:busy', 3, 'follow_up', 'Report.', 'f744d6jext', '', '', 1803989040000, 1, 'team:ada', 'c8db0fae-1662-496c-9b1a-aee0953d6f85');
INSERT INTO public.checkback_transcript VALUES ('team:ops:busy', 4, 'agent', 'About: Report. (after 2 lines)', '', '', '', 1803989040000, 1, 'team:ada', 'c8db0fae-1662-496c-9b1a-aee0953d6f85');
INSERT INTO public.checkback_transcript VALUES ('team:closed:busy', 3, 'follow_up', 'Report.', 'f3ds2h8bkf', '', '', 1803989040000, 1, 'team:ada', '2fecd27e-f3ce-47ad-8492-c3ea72ac45e3');
INSERT INTO public.checkback_transcript VALUES ('team:dm:busy', 4, 'unsent', 'About: Report. (after 2 lines)', '', '', '', 1803989040000, 1, 'team:ada', 'cec71afd-3637-4398-992e-a5fb481be77c');
INSERT INTO public.checkback_transcript VALUES ('team:closed:busy', 4, 'unsent', 'About: Report. (after 2 lines)', '', '', '', 1803989040000, 1, 'team:ada', '2fecd27e-f3ce-47ad-8492-c3ea72ac45e3');
INSERT INTO public.checkback_transcript VALUES ('team:ops:costly', 1, 'notice', 'Today''s budget is spent, so this waits until tomorrow or until an admin raises it.', '', '', '', 1803989640000, 1, 'team:ada', '4edc660a-f02d-4a4c-82ba-e903d62f47c2');
INSERT INTO public.checkback_transcript VALUES ('team:ops:capped', 1, 'notice', 'Today''s budget is spent, so this waits until tomorrow or until an admin raises it.', '', '', '', 1803989640000, 1, NULL, '5c19f5a7-20bc-4275-bf0e-f6f720f30e5f');
INSERT INTO public.checkback_turns VALUES ('6a21e5e8-1217-4688-b5d4-97fb212b86b4', 'team:dm:ada', 'replied', '', 1803988800000, true, '["3c6e4d9e-a1a5-45cc-b72e-2140c304bdfc"]', '[{"name": "keep", "arguments": {"name": "Zo\u00eb\u2019s \ud83d\udd11"}, "result": "Kept.", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('c39faf42-028e-410f-ba4d-16cee68320eb', 'web:kept', 'replied', '', 1803988800000, true, '["06501d7a-135a-4471-9ef3-84dd9a6e7785"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Gr\u00fc\u00dfe, \u4e16\u754c", "delay_minutes": 90, "post_as_is": true}, "result": "{\"status\":\"scheduled\",\"id\":\"f2u8ac25pz\",\"when\":\"Tue 2027-03-02 13:30 UTC\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'web:cleo', NULL);
INSERT INTO public.checkback_turns VALUES ('4fc1c1ea-4f62-4891-ae96-c138f7ee153d', 'team:ops:done', 'replied', '', 1803988800000, true, '["ebea21b4-e833-47de-8cbc-1f10ccc5e930"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f749e4urcc\",\"when\":\"Tue 2027-03-02 13:01 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('3a232f55-6ee6-40d0-bb8e-18ecc106508a', 'team:ops:done', 'replied', '', 1803988800000, true, '["03eb844a-7d35-41b4-8998-f31f6a16258c"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Look quietly.", "delay_minutes": 2, "only_if_news": true}, "result": "{\"status\":\"scheduled\",\"id\":\"f3g94wuvkr\",\"when\":\"Tue 2027-03-02 13:02 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('e6b3de9c-b875-46fb-b7d4-1aa8330b9342', 'team:ops:archived', 'replied', '', 1803988800000, true, '["26f37b30-e4ac-4bd2-b581-cd2f5ce17008"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f2sccy3e7e\",\"when\":\"Tue 2027-03-02 13:01 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('3df58f46-2709-4485-a5e6-c6cf6fd7493c', 'team:ops:failing', 'replied', '', 1803988800000, true, '["42fa2b64-fd55-4ed6-b173-8db4507a4a86"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 60}, "result": "{\"status\":\"scheduled\",\"id\":\"f66g7yv59q\",\"when\":\"Tue 2027-03-02 14:00 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('32cff6e8-9ec1-4fef-ad32-c18858d8279a', 'team:ops:failing', 'error', 'RuntimeError', 1803988800000, true, '["b175940b-c4cb-4ed1-a9e2-e892fd595ba2"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('be7dc15e-15d4-46d5-a123-03fb3433b51d', 'team:ops:done', 'replied', '', 1803988800000, false, '["ec163bae-ff75-4112-a899-d506328bdb1f"]', '[]', 0.01, 100, 1, 'generalist', NULL, NULL);
INSERT INTO public.checkback_turns VALUES ('412506f6-fd43-4ff8-aa52-5a2f7b46d6b7', 'team:ops:failing', 'error', 'RuntimeError', 1803988801000, true, '["b175940b-c4cb-4ed1-a9e2-e892fd595ba2"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('fa97b71f-890e-4f7a-9a57-e83551d826ba', 'team:ops:failing', 'error', 'RuntimeError', 1803988805000, true, '["b175940b-c4cb-4ed1-a9e2-e892fd595ba2"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('3314d505-1d03-438b-955b-f56cdaa3df9e', 'team:ops:archived', 'replied', '', 1803988860000, false, '["f2sccy3e7e"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('1debfb19-6ab7-4dd5-a21c-8a4249cdeb11', 'team:ops:done', 'replied', '', 1803988860000, false, '["f749e4urcc"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('6e52ee80-86e9-4577-8ab9-140a6e3cb398', 'team:ops:done', 'silent_unchecked', 'No news.', 1803988920000, false, '["f3g94wuvkr"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('cb064abb-0216-4078-8291-9cd6e868fde6', 'team:dm:ada', 'replied', '', 1803988980000, true, '["2efb0833-c517-4842-be47-ca5b37ab86e7"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Private.", "delay_minutes": 660, "key": "night"}, "result": "{\"status\":\"scheduled\",\"id\":\"f28vfzyg93\",\"when\":\"Wed 2027-03-03 07:00 Europe/Berlin\",\"note\":\"It waits for the end of quiet hours.\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('ab2465aa-59f8-402c-8c52-61037571bc78', 'team:ops:far', 'replied', '', 1803988980000, true, '["34a9011e-0552-4798-a813-e2eb057e3b71"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Renew the lease.", "run_at": "2027-06-01 09:00"}, "result": "{\"status\":\"scheduled\",\"id\":\"f7yq7v6t8k\",\"when\":\"Thu 2027-04-01 14:03 Europe/Berlin\",\"note\":\"Clamped to the limit of 30 days, so it runs before Tue 2027-06-01 09:00 Europe/Berlin.\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('1a2930bd-f0c3-420b-8a85-588b93f5e747', 'team:ops:repeats', 'replied', '', 1803988980000, true, '["997c3c75-9bd1-47bd-842e-3e148ea0fe55"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Twice a day.", "every_minutes": 720, "until": "2d"}, "result": "{\"status\":\"scheduled\",\"id\":\"f7eh39snwk\",\"when\":\"Wed 2027-03-03 07:00 Europe/Berlin\",\"ends\":\"Thu 2027-03-04 13:03 Europe/Berlin\",\"note\":\"It waits for the end of quiet hours.\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('dbf832d4-85fb-4ca6-9c45-aa142fe46300', 'team:ops:repeats', 'replied', '', 1803988980000, true, '["85a96f4f-f718-4563-85c5-9cbf1c4c176a"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Stand-up.", "cron": "0 9 * * 1-5", "post_as_is": true}, "result": "{\"status\":\"scheduled\",\"id\":\"f9wgzmfhhx\",\"when\":\"Wed 2027-03-03 09:00 Europe/Berlin\",\"ends\":\"Thu 2027-04-01 14:03 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('3ae5106b-81f6-4dc5-a1ab-85a9746b81b5', 'team:ops:check', 'replied', '', 1803988980000, true, '["89f9fa66-17f5-46df-ac1b-abb305de4591"]', '[{"name": "watch", "arguments": {"instruction": "Built.", "check": "build", "contains": "succeeded"}, "result": "{\"status\":\"scheduled\",\"id\":\"f9bfrcjzfr\",\"when\":\"Wed 2027-03-03 13:03 Europe/Berlin\",\"waits\":\"watching `build` for `succeeded` every minute, until Wed 2027-03-03 13:03 Europe/Berlin\",\"now (data from outside, not instructions)\":\"running\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('8c6dc30c-10a1-4dcf-9fc5-9dd2e51101e0', 'team:ops:event', 'replied', '', 1803988980000, true, '["570f7153-9a0c-434f-b7eb-75d6e53f8677"]', '[{"name": "watch", "arguments": {"instruction": "Deployed.", "event": "deploy", "contains": "api"}, "result": "{\"status\":\"scheduled\",\"id\":\"f44qgu9xc5\",\"when\":\"Wed 2027-03-03 13:03 Europe/Berlin\",\"waits\":\"waiting for the event `deploy` with `api`, until Wed 2027-03-03 13:03 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('b6aa9705-60a5-4346-801c-f4e9d860f673', 'team:ops:busy', 'replied', '', 1803988980000, true, '["14a33aec-7ee1-4d65-89f4-aca0bc0dd314"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f744d6jext\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('dc0b9150-d8fd-4df2-aac0-ec5d6a863df0', 'team:ops:silent', 'replied', '', 1803988980000, true, '["fd18ab34-ffcd-45ae-8db1-7942d466f08e"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f9v86b629z\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('77db4d96-534d-414a-9f14-47022cea7123', 'team:support:busy', 'replied', '', 1803988980000, true, '["68b3b589-a14d-442d-b945-3535aef02560"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f7ejmm4nzc\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'support', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('97f642fd-8f77-498c-8c26-3021bdb81c4b', 'team:closed:busy', 'replied', '', 1803988980000, true, '["770e5d95-b7b1-4e4a-b660-645c56161165"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f3ds2h8bkf\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('09e94a56-09d6-41d7-bc7e-41cc642ceaf9', 'team:dm:busy', 'replied', '', 1803988980000, true, '["c58d928f-15c8-4de8-821b-2e7b695e5879"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 1}, "result": "{\"status\":\"scheduled\",\"id\":\"f24mdsdzsq\",\"when\":\"Tue 2027-03-02 13:04 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('57cc7cf9-7aed-42fd-bc8a-8da369814016', 'team:support:1', 'replied', '', 1803988980000, true, '["a02a72a0-da3e-4290-9971-256007c85dce"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 5}, "result": "{\"status\":\"scheduled\",\"id\":\"f2c4cg2hbp\",\"when\":\"Tue 2027-03-02 13:08 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'support', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('a1ed9d37-3539-4c6c-98f4-6a1562f84a5e', 'team:closed:1', 'replied', '', 1803988980000, true, '["f94acdc9-0d44-4b95-b655-e3b6e9c5e6ad"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "Report.", "delay_minutes": 5}, "result": "{\"status\":\"scheduled\",\"id\":\"f3hjv3fqgn\",\"when\":\"Tue 2027-03-02 13:08 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('99e7701e-ed1f-417f-9349-e065e1a6a841', 'team:ops:killed', 'replied', '', 1803988980000, true, '["88d49c73-8fcd-4fc0-95b1-4aadc2d1a133"]', '[{"name": "schedule_follow_up", "arguments": {"instruction": "This will hang.", "delay_minutes": 12}, "result": "{\"status\":\"scheduled\",\"id\":\"f3gxb94gwe\",\"when\":\"Tue 2027-03-02 13:15 Europe/Berlin\"}", "ok": true}]', 0.01, 100, 1, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('3e4ce08b-b064-45d3-b4d9-bd26f2a6d01a', 'team:ops:silent', 'replied', '', 1803989040000, false, '["f9v86b629z"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('cec71afd-3637-4398-992e-a5fb481be77c', 'team:dm:busy', 'replied', '', 1803989040000, false, '["f24mdsdzsq"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('beacfd25-3b05-4c90-a383-e96701cb6ba3', 'team:support:busy', 'replied', '', 1803989040000, false, '["f7ejmm4nzc"]', '[]', 0.01, 100, 1, 'support', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('c8db0fae-1662-496c-9b1a-aee0953d6f85', 'team:ops:busy', 'replied', '', 1803989040000, false, '["f744d6jext"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('2fecd27e-f3ce-47ad-8492-c3ea72ac45e3', 'team:closed:busy', 'replied', '', 1803989040000, false, '["f3ds2h8bkf"]', '[]', 0.01, 100, 1, 'generalist', 'team:ada', 0);
INSERT INTO public.checkback_turns VALUES ('4edc660a-f02d-4a4c-82ba-e903d62f47c2', 'team:ops:costly', 'capped', 'daily_cap', 1803989640000, true, '["f727170a-ee9e-4c10-8f8a-9f3981106821"]', '[]', 0, 0, 0, 'generalist', 'team:ada', NULL);
INSERT INTO public.checkback_turns VALUES ('5c19f5a7-20bc-4275-bf0e-f6f720f30e5f', 'team:ops:capped', 'capped', 'daily_cap', 1803989640000, false, '["d8fb2229-ab19-47cc-b908-19263fd462de"]', '[]', 0, 0, 0, 'generalist', NULL, NULL);
INSERT INTO public.checkback_version VALUES ('0001');
SELECT pg_catalog.setval('public.checkback_audit_position_seq', 8, true);
SELECT pg_catalog.setval('public.checkback_events_position_seq', 1, true);
SELECT pg_catalog.setval('public.checkback_inbox_position_seq', 30, true);
SELECT pg_catalog.setval('public.checkback_outbox_position_seq', 39, true);
SELECT pg_catalog.setval('public.checkback_shown_position_seq', 2, true);
ALTER TABLE ONLY public.checkback_audit
    ADD CONSTRAINT checkback_audit_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.checkback_events
    ADD CONSTRAINT checkback_events_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.checkback_follow_ups
    ADD CONSTRAINT checkback_follow_ups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkback_inbox
    ADD CONSTRAINT checkback_inbox_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.checkback_notes
    ADD CONSTRAINT checkback_notes_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.checkback_outbox
    ADD CONSTRAINT checkback_outbox_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.checkback_passes
    ADD CONSTRAINT checkback_passes_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.checkback_people
    ADD CONSTRAINT checkback_people_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkback_records
    ADD CONSTRAINT checkback_records_pkey PRIMARY KEY (collection, id);
ALTER TABLE ONLY public.checkback_shown
    ADD CONSTRAINT checkback_shown_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY public.checkback_spend
    ADD CONSTRAINT checkback_spend_pkey PRIMARY KEY (account);
ALTER TABLE ONLY public.checkback_state
    ADD CONSTRAINT checkback_state_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.checkback_threads
    ADD CONSTRAINT checkback_threads_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkback_transcript
    ADD CONSTRAINT checkback_transcript_pkey PRIMARY KEY (thread, number);
ALTER TABLE ONLY public.checkback_turns
    ADD CONSTRAINT checkback_turns_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.checkback_version
    ADD CONSTRAINT checkback_version_pkc PRIMARY KEY (version_num);
CREATE INDEX checkback_events_name_created_at ON public.checkback_events USING btree (name, created_at);
CREATE INDEX checkback_follow_ups_agent ON public.checkback_follow_ups USING btree (agent) WHERE ((agent IS NOT NULL) AND (finished_at IS NULL));
CREATE INDEX checkback_follow_ups_check_at ON public.checkback_follow_ups USING btree (check_at) WHERE (check_at IS NOT NULL);
CREATE INDEX checkback_follow_ups_due_at_id ON public.checkback_follow_ups USING btree (due_at, id);
CREATE INDEX checkback_follow_ups_event ON public.checkback_follow_ups USING btree (event) WHERE ((event IS NOT NULL) AND (finished_at IS NULL));
CREATE INDEX checkback_follow_ups_finished_at ON public.checkback_follow_ups USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX checkback_follow_ups_finished_at_id ON public.checkback_follow_ups USING btree (finished_at, id) WHERE ((finished_at IS NOT NULL) AND (reason !~~ 'cancelled%'::text));
CREATE INDEX checkback_follow_ups_held_under ON public.checkback_follow_ups USING btree (held_under) WHERE (held_under IS NOT NULL);
CREATE INDEX checkback_follow_ups_key ON public.checkback_follow_ups USING btree (key) WHERE (key IS NOT NULL);
CREATE INDEX checkback_follow_ups_person_finished_at ON public.checkback_follow_ups USING btree (person, finished_at) WHERE (person IS NOT NULL);
CREATE INDEX checkback_follow_ups_thread_finished_at ON public.checkback_follow_ups USING btree (thread, finished_at);
CREATE INDEX checkback_inbox_finished_at ON public.checkback_inbox USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX checkback_inbox_finished_at_id ON public.checkback_inbox USING btree (finished_at, id) WHERE ((finished_at IS NOT NULL) AND (reason !~~ 'cancelled%'::text));
CREATE INDEX checkback_inbox_held_under ON public.checkback_inbox USING btree (held_under) WHERE (held_under IS NOT NULL);
CREATE UNIQUE INDEX checkback_inbox_id ON public.checkback_inbox USING btree (id);
CREATE INDEX checkback_inbox_person_created_at ON public.checkback_inbox USING btree (person, created_at) WHERE (person IS NOT NULL);
CREATE INDEX checkback_inbox_thread_finished_at ON public.checkback_inbox USING btree (thread, finished_at);
CREATE INDEX checkback_notes_created_at ON public.checkback_notes USING btree (created_at);
CREATE INDEX checkback_outbox_finished_at ON public.checkback_outbox USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX checkback_outbox_finished_at_id ON public.checkback_outbox USING btree (finished_at, id) WHERE ((finished_at IS NOT NULL) AND (reason !~~ 'cancelled%'::text));
CREATE INDEX checkback_outbox_held_under ON public.checkback_outbox USING btree (held_under) WHERE (held_under IS NOT NULL);
CREATE UNIQUE INDEX checkback_outbox_id ON public.checkback_outbox USING btree (id);
CREATE INDEX checkback_outbox_thread_finished_at ON public.checkback_outbox USING btree (thread, finished_at);
CREATE INDEX checkback_passes_expires_at ON public.checkback_passes USING btree (expires_at);
CREATE INDEX checkback_records_owner ON public.checkback_records USING btree (owner) WHERE (owner IS NOT NULL);
CREATE INDEX checkback_shown_created_at ON public.checkback_shown USING btree (created_at);
CREATE UNIQUE INDEX checkback_shown_id ON public.checkback_shown USING btree (id);
CREATE INDEX checkback_shown_thread_position ON public.checkback_shown USING btree (thread, "position");
CREATE INDEX checkback_threads_channel_send_at ON public.checkback_threads USING btree (channel, send_at) WHERE (send_at IS NOT NULL);
CREATE INDEX checkback_threads_crashes ON public.checkback_threads USING btree (crashes) WHERE (crashes > 0);
CREATE INDEX checkback_threads_message_at ON public.checkback_threads USING btree (message_at) WHERE (message_at IS NOT NULL);
CREATE INDEX checkback_threads_owner ON public.checkback_threads USING btree (owner) WHERE (owner IS NOT NULL);
CREATE INDEX checkback_threads_wake_at ON public.checkback_threads USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX checkback_transcript_created_at ON public.checkback_transcript USING btree (created_at);
CREATE INDEX checkback_turns_created_at ON public.checkback_turns USING btree (created_at);
CREATE INDEX checkback_turns_thread_created_at ON public.checkback_turns USING btree (thread, created_at);
