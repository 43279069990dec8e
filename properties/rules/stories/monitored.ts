// From an alert to a verified fix.
import { story, type World } from '../../../core/machine/check/index.ts';
import { defaultPolicy, type Policy } from '../../../core/policy.ts';
import { rungs } from '../worlds/monitored.ts';
import { oneMonitor, monitoring } from '../worlds/monitoring.ts';

const given = (policy: Partial<Policy> = {}): World =>
  monitoring({
    name: 'anything',
    topics: 'all',
    matters: 'all',
    signals: ['sig-a', 'sig-b'],
    items: ['inc-a-1', 'inc-a-2', 'inc-b-1', 'own'],
    questions: 2,
    policy,
    landings: 3,
    lag: 9,
  });

const plain = given();
const trusting = given({ ...rungs(3, 3), release: 'deploy' });
const oneADay = given({ fixes: { ...defaultPolicy.fixes, perDay: 1 } });
const remedying = (rung: 1 | 2): World => given({ ...rungs(2, 1, rung), remedies: ['restart'] });

const opened = (name = 'a'): string => `
  sig-${name}: it happens => open
  sig-${name}: supervisor opens an incident => in-incident
  inc-${name}-1 => filed`;

const asked = `${opened()}
  inc-a-1: supervisor sends ask => asking que-a-1-1
  que-a-1-1 => open`;

const inReview = `${opened()}
  inc-a-1: supervisor decides => dispatching builder
  inc-a-1: a runner claims it
  inc-a-1: the writer changes the code => reviewing
  inc-a-1: a runner claims it`;

const deployed = `${inReview}
  inc-a-1: the reviewer approves => integrating
  inc-a-1: it needs no rebase => landing
  inc-a-1: the push lands => deploying
  inc-a-1: production is surveyed
  inc-a-1: a runner claims it
  inc-a-1: the deploy succeeds => verifying`;

const watched = `${deployed}
  inc-a-1: production reports => verifying watching +announceLive`;

const listening = `${watched}
  inc-a-1: the watch is called over too soon => refused watchIsDue
  inc-a-1: the deadline falls => verifying watching +listen`;

const secondWaits = `${opened()} ${opened('b')}
  inc-a-1: owner decides => dispatching builder
  inc-b-1: owner decides => asking allowance
  que-allowance-1 => open`;

const signalStories = [
  story(
    'only its own incident can watch a signal',
    plain,
    opened(),
    'sig-a: another incident watches it from -1 => refused fromItsIncident',
  ),
  story(
    'a monitor is alive for as long as it beats in time',
    oneMonitor,
    `m: it beats => alive 1
     m: it beats => alive 1
     m: it is called silent too soon => refused overdue
     m: it beats, too late => alive 2
     m: the deadline falls => silent 2
     m: it beats => alive 3`,
  ),
  story(
    'a signal opens an incident only at its threshold',
    plain,
    `sig-a: it happens, with a threshold of 2 => open
     sig-a: it happens => open
     sig-a: it happens, with a threshold of 2 => in-incident
     inc-a-1 => filed
     sig-a: it happens => in-incident -announceChange -announceRecurrence
     inc-a-1: owner sends cancel => cancelled
     sig-a: it happens, with a threshold of 1 => open`,
  ),
  story(
    "an ignored signal goes on counting, and the owner's word stands",
    plain,
    `sig-a: it happens
     sig-a: it clears => refused isFiring
     sig-a: it is still firing => open
     sig-a: it clears => open
     sig-a: supervisor triages it => open
     sig-a: owner ignores it => ignored
     sig-a: it happens, with a threshold of 1 => ignored
     sig-a: supervisor stops ignoring it => refused mayLift
     sig-a: owner stops ignoring it => open`,
  ),
  story(
    'an incident that has ended turns a signal away',
    plain,
    `${opened()}
     inc-a-1: owner sends cancel
     sig-b: it happens
     sig-b: supervisor adds it to inc-a-1 => open
     inc-a-1 => cancelled`,
  ),
];

const ladderStories = [
  story(
    "the owner's own filing is not on the ladder",
    remedying(1),
    `own: an incident is filed without its brief => filed
     own: supervisor sends ask => refused isMonitored
     own: owner decides => refused isMonitored
     own: supervisor sends ask-remedy => refused isMonitored
     own: owner orders a remediation => refused isMonitored
     sig-a: it happens
     sig-a: supervisor adds it to own => open`,
  ),
  story(
    'a yes starts the fix',
    plain,
    asked,
    'que-a-1-1: owner answers yes => answered -remediate',
    'inc-a-1 => dispatching builder',
  ),
  story(
    'a no starts nothing, and no supervisor can undo it',
    trusting,
    `${asked}
     que-a-1-1: owner answers no => answered
     inc-a-1 => filed
     inc-a-1: supervisor decides => refused mayDecide
     inc-a-1: supervisor sends ask, with no as the default => refused defaultWithinRung
     inc-a-1: owner decides => dispatching builder`,
  ),
  story(
    'a question lapses when a recurrence makes its incident severe',
    plain,
    `${asked}
     inc-a-1: an earlier recurrence arrives => asking que-a-1-1
     inc-a-1: a severe recurrence arrives => filed`,
  ),
  story(
    'a default applies at its deadline',
    plain,
    `${asked}
     que-a-1-1: its default is called too soon => refused isDue
     que-a-1-1: the deadline falls => answered -remediate
     inc-a-1 => dispatching builder`,
  ),
  story(
    'a default does not survive a correction',
    plain,
    asked,
    'que-a-1-1: its deadline falls, after a correction => open',
  ),
  story(
    'a question stands while its incident grows within its scope',
    plain,
    `${asked}
     sig-b: it happens
     sig-b: supervisor adds it to inc-a-1
     inc-a-1: its signal speaks up again => asking que-a-1-1
     sig-b: it happens, severely
     inc-a-1 => filed
     que-a-1-1 => withdrawn`,
  ),
  story(
    'a question lapses when a severe signal joins',
    plain,
    `${asked}
     sig-b: it happens, severely
     sig-b: supervisor adds it to inc-a-1
     inc-a-1 => filed`,
  ),
  story('the owner may dispatch it themselves', plain, opened(), 'inc-a-1: owner dispatches it => dispatching builder'),
  story(
    'at rung 1 no deadline can be asked for',
    given({ ...rungs(1, 1), remedies: ['restart'] }),
    `${opened()}
     inc-a-1: supervisor sends ask, with no as the default => refused defaultWithinRung
     inc-a-1: supervisor sends ask-remedy, with no as the default => refused defaultWithinRung`,
  ),
  story(
    'a correction stops the builder, and drops the class',
    trusting,
    `${opened()}
     inc-a-1: owner overrules the decision => refused decidedForOwner
     inc-a-1: supervisor decides => dispatching builder
     inc-a-1: owner overrules the decision => filed +stop +demote
     inc-a-1: owner decides => dispatching builder
     inc-a-1: owner overrules the decision => refused decidedForOwner`,
  ),
  story(
    'a correction leaves written work for the owner to release',
    trusting,
    `${opened()}
     inc-a-1: supervisor decides
     inc-a-1: a runner claims it
     inc-a-1: the writer changes the code ...
     inc-a-1: owner overrules the decision => reviewing +demote
     inc-a-1: a runner claims it
     inc-a-1: the reviewer approves => approved -askForLane`,
  ),
  story(
    'a correction does not send a queued review back',
    trusting,
    `${inReview}
     inc-a-1: it is interrupted => needs-attention review-failed
     inc-a-1: owner sends pause
     inc-a-1: owner sends review-again => queued paused
     inc-a-1: owner overrules the decision => queued paused`,
  ),
  story(
    "a monitor's incident is not planned or routed",
    trusting,
    `${inReview}
     inc-a-1: the reviewer rejects => needs-attention review-rejected
     inc-a-1: owner sends replan => refused unmonitored`,
    `inc-a-1: owner sends repair
     inc-a-1: a runner claims it
     inc-a-1: the writer is forbidden
     inc-a-1: owner sends reroute => refused unmonitored`,
  ),
  story(
    'the hold keeps a decided fix waiting',
    plain,
    `${opened()}
     ladder: the settings are read again => refused anyoneInLine
     ladder: owner holds new fixes => held
     inc-a-1: owner decides => asking held
     inc-a-1: owner decides => refused undecided
     ladder: owner allows new fixes => open
     inc-a-1 => dispatching builder`,
  ),
  story(
    'the owner may allow more than the allowance',
    oneADay,
    `${secondWaits}
     ladder: another question is answered no => refused itsQuestion
     que-allowance-1: owner answers yes => answered
     inc-b-1 => dispatching builder
     ladder => open`,
  ),
  story(
    'a no leaves the rest for tomorrow',
    oneADay,
    `${secondWaits}
     que-allowance-1: owner answers no => +announce
     inc-b-1 => asking allowance
     ladder: the deadline falls => open
     inc-b-1 => dispatching builder`,
  ),
  story(
    'the question about the allowance goes with its last fix',
    oneADay,
    secondWaits,
    `inc-b-1: owner sends cancel
     que-allowance-1 => withdrawn
     ladder => open`,
  ),
  story(
    'the hold takes the place of that question',
    oneADay,
    secondWaits,
    `ladder: owner holds new fixes
     que-allowance-1 => withdrawn
     inc-b-1 => asking held
     inc-b-1: owner sends cancel
     ladder => held`,
  ),
  story(
    'a class is promoted as far as its ceiling',
    plain,
    `ladder: supervisor promotes remediation => refused wrong-actor
     ladder: owner promotes remediation => open
     ladder: owner promotes remediation => refused belowCeiling
     ladder: owner corrects remediation => open`,
  ),
  story(
    'a remediation runs on a yes, once',
    remedying(1),
    `${opened()}
     inc-a-1: supervisor sends ask-remedy => filed
     que-a-1-1: owner answers yes => remediating +remediate
     que-a-1-1: its command is claimed => remediating
     que-a-1-1: its command is claimed => refused unclaimed
     que-a-1-1: its command ends => answered
     inc-a-1: owner orders a remediation => filed +remediate
     que-a-1-2 => remediating`,
  ),
  story(
    'at rung 2 a remediation runs by default',
    remedying(2),
    `${opened()}
     inc-a-1: supervisor sends ask-remedy
     que-a-1-1: the deadline falls => remediating +remediate`,
  ),
  story(
    'but not once the owner has said no',
    remedying(2),
    `${opened()}
     inc-a-1: supervisor sends ask-remedy
     que-a-1-1: owner answers no => answered
     inc-a-1 => filed
     inc-a-1: supervisor sends ask-remedy, with no as the default => refused defaultWithinRung`,
  ),
  story(
    'an edit of the config ends a correction',
    remedying(2),
    `ladder: owner corrects remediation
     ladder: the config sets remediation to 1 => open
     ladder: the config sets remediation to 1 => refused anyoneInLine`,
  ),
  story(
    'no remediation is offered where none is configured',
    plain,
    `${opened()}
     inc-a-1: supervisor sends ask-remedy => refused hasRemedies
     inc-a-1: owner orders a remediation => refused hasRemedies`,
  ),
];

const watchStories = [
  story(
    'a quiet fix is verified, and a recurrence is a new incident',
    trusting,
    `${listening}
     inc-a-1: the monitor was down for a while => verifying watching
     inc-a-1: the deadline falls
     inc-a-1: the monitor was alive throughout => resolved verified
     sig-a: it happens => open
     sig-a: it happens later => in-incident
     inc-a-2 => filed`,
  ),
  story(
    'quiet that nobody can vouch for is unverified',
    trusting,
    listening,
    'inc-a-1: the monitor gives no sign of life => resolved unverified',
  ),
  story(
    'an alert that fires on is a regression',
    trusting,
    listening,
    'inc-a-1: the alert is still firing => needs-attention regressed',
  ),
  story(
    'only what happens after the deploy is a regression, and a second fix needs a decision',
    trusting,
    `${watched}
     sig-a: it happens => in-incident -announceRecurrence
     inc-a-1: an earlier recurrence arrives => verifying watching
     sig-a: it happens later => in-incident
     inc-a-1 => needs-attention regressed
     inc-a-1: owner sends repair => filed -launch`,
  ),
  story(
    'a recurrence is not missed while a letter is on its way',
    trusting,
    `${listening}
     inc-a-1: the monitor was alive throughout ...
     sig-a: it happens later => in-incident
     inc-a-1 => resolved verified
     inc-a-2 => filed`,
  ),
  story(
    'a watch starts by telling the incident how often its signals come',
    trusting,
    deployed,
    `inc-a-1: owner sends cancel => refused provisional
     inc-a-1: owner sends resolve => refused watching
     inc-a-1: an earlier recurrence arrives => verifying
     sig-b: it happens
     sig-b: supervisor adds it to inc-a-1 => in-incident -watchSignals
     inc-a-1: production reports => +announceChange
     sig-a => in-incident`,
  ),
  story(
    'a signal that joins is watched too',
    trusting,
    watched,
    `sig-b: it happens
     sig-b: supervisor adds it to inc-a-1
     inc-a-1 => verifying watching
     sig-b: it happens later
     inc-a-1 => needs-attention regressed`,
  ),
  story(
    'the owner may end a watch, but an alert that fires on is a new incident',
    trusting,
    `${watched}
     inc-a-1: owner sends resolve => resolved artifact
     sig-a: it is still firing => open
     sig-a: it is still firing, much later => in-incident
     inc-a-2 => filed`,
  ),
  story('or give it up', trusting, watched, 'inc-a-1: owner sends cancel => cancelled'),
];

export const monitoredStories = [...signalStories, ...ladderStories, ...watchStories];
