/* References of each version, as users have stored them. */
#include "suites/unit/audio_kit.h"

#include <string.h>

/* From 0.1.0, of the clip below. */
static const char version_1[] =
    "tine-audio reference 1\n"
    "rate 8000\n"
    "channels 2\n"
    "options\n"
    "features\n"
    "frames 1200\n"
    "hiss 0.0004705 0\n"
    "totals 5.591385 67.05443 0.683196127 2\n"
    "attack 0.6832 %%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%"
    "%gOn1s{xW{e}9}'{/w]rmluf?a>h.nJsrx.zx|2{fy`v0qBkVe2b5hcn_sgw_z1{-zOx?teo{j?d"
    "-b|i4nnsVw0yBz(y8vzsBn\\i,c,cei]nysEv]xUy'x'u_r'mGg}b3dHi~n~s.v*wfw~vrtHphl4f"
    "va@e%jCo'rouSvyw%ues5oWk)ey5eVjZn~rTtxv.u~tZr&nHi|d~Wf)jon{r7tEuAu)sUpum?h{d"
    "1aVfPj~nrqpsjtTt,rPonl:g~c@b5fsk1ngqOs5sgs3qOnkk;g-bWbfg6k:nZq,rXr|r<pPmjj>f"
    ":apc=gSk?nKpcq}r7qGoWloiIeMa7cfghk@n8p<qDqLpRn^kvhTdb<d1g{kAn%oqpipeocmik)ge"
    "c}>\n"
    "head 0.6832 %gOn1s{xW{e}9}'{/w]rmluf?a>h.nJsrx.zx|2{fy`v0qBkVe2b5hcn_sgw_z1\n"
    "tail 0.40477 f(lrrrwh{8},}8{^xNstn4g`Lfim9rswGzS|+{}z;w%rKlmfQPgHmRrlv|yj{*\n"
    "totals 5.075035 66.973 0.688475072 2\n"
    "attack 0.68848 %%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%"
    "%%i1q+wK{Y}9|5xYrik?bqfLnLu,yl|.{ry*s~m2e4csksriwuzq{AyAu%nogCaHiBpFuvyJzXy@"
    "uhp:i@aXfun'sswsyay/v?qOk+cgdTkbqjv6xZxfvZrLl^ehb?iKoatOwGx1ves9n'gY5g4mVr^v"
    "&wHv\\slo6i:bRe)kMpmt[vQvCt3p3jgdGb|iFnvs*uNuttBpzl(f,a'gEm'qOtAu?tCqUm5g_aQe"
    "Hk0ons*tVt2qzn0i(c6cUi=n3qgsasor5nwj?dmafgLlNpBrbsDr:oRkFf<>eajinsq[rgr3o{lA"
    "gYb9czi,mFpLq~qxp8m*hhcbbAgMkso9q5qWpEmcime+JenjDmxp:q*pBn0jbf>aFd=hql]o;pOp"
    "7nOkM\n"
    "head 0.68848 %i1q+wK{Y}9|5xYrik?bqfLnLu,yl|.{ry*s~m2e4csksriwuzq{AyAu%nogCaH"
    "\n"
    "tail 0.41054 y?|Y}9{7vep7h=a&iTq0w2{&|H{4wPqbjBb,fwn]tyyC{Gzyx'r{l7dIdHl.rbw"
    "T\n"
    "dkI+--=GCC7,RaFaDa0a(b1aWa+U\n"
    "dGI''+;IKQO90a.aXa<a.`b%aSaA=\n"
    "dYI)+-;ICIA+>a4aPa6a*`amaAa-+\n"
    "i'%(&%%-?aIc-aXc46+%%%%%%2aacsaqep%%%%%%%gU%%%%%%%ck%%%%%%%>\n"
    "h}%%'&&&%5aGc5afb~&'%%%%%%d)aUev%%%%%%%gQ%%%%%%%cy%%%%%%%:\n"
    "i'%&&&''7a+bC)aNb:%%&'\n"
    "f~%%%&'%*Ge'b.f|%&(&*,,4,9al-2222022aR020020.7;55+(5@\n"
    "fp&%&''&&%'e7b2fp&&&&(*,(3ah32420224a@2200400,*(+56(.\n"
    "fx%&%%%%(/e5axbHfv&&%**,,*\n"
    "fw&+.3(%->e6b/g799AAGKIK7aid9:b9a`2222222bW0..,.,,c+=795(0-H\n"
    "g)85,')()'+eRb3g737;?ACA3b1dA6b?0044002bU0.00.,0c3.(65)*'4\n"
    "f{.1,-&%+*eDambMg=99=EEGE3\n"
    "i^a%a-a-GQMKQaHYaa=;33++)'%U-6bgCZ@4'.2a(fd%%%%aJ2bEdJ%%%%;9?\n"
    "g@?.;1/A;CIa<WaQA;91/+)'O3,bIa\\X@(.4a&fd%%%%aD2b'dJ%%%%'&3\n"
    "iFQUa%GMMKSa<+a7aK?;5/-+''\n"
    "checksum b6c6a67f\n";

/* From 0.2.0, of the same. */
static const char version_2[] =
    "tine-audio reference 2\n"
    "rate 8000\n"
    "channels 2\n"
    "options\n"
    "features\n"
    "frames 1200\n"
    "hiss 0.0004705 0\n"
    "totals 5.591385 67.05443 0.683196127 2\n"
    "attack 0.6832 %%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%"
    "%gOn1s{xW{e}9}'{/w]rmluf?a>h.nJsrx.zx|2{fy`v0qBkVe2b5hcn_sgw_z1{-zOx?teo{j?d"
    "-b|i4nnsVw0yBz(y8vzsBn\\i,c,cei]nysEv]xUy'x'u_r'mGg}b3dHi~n~s.v*wfw~vrtHphl4f"
    "va@e%jCo'rouSvyw%ues5oWk)ey5eVjZn~rTtxv.u~tZr&nHi|d~Wf)jon{r7tEuAu)sUpum?h{d"
    "1aVfPj~nrqpsjtTt,rPonl:g~c@b5fsk1ngqOs5sgs3qOnkk;g-bWbfg6k:nZq,rXr|r<pPmjj>f"
    ":apc=gSk?nKpcq}r7qGoWloiIeMa7cfghk@n8p<qDqLpRn^kvhTdb<d1g{kAn%oqpipeocmik)ge"
    "c}>\n"
    "head 0.6832 %gOn1s{xW{e}9}'{/w]rmluf?a>h.nJsrx.zx|2{fy`v0qBkVe2b5hcn_sgw_z1\n"
    "tail 0.40477 f(lrrrwh{8},}8{^xNstn4g`Lfim9rswGzS|+{}z;w%rKlmfQPgHmRrlv|yj{*\n"
    "totals 5.075035 66.973 0.688475072 2\n"
    "attack 0.68848 %%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%%"
    "%%i1q+wK{Y}9|5xYrik?bqfLnLu,yl|.{ry*s~m2e4csksriwuzq{AyAu%nogCaHiBpFuvyJzXy@"
    "uhp:i@aXfun'sswsyay/v?qOk+cgdTkbqjv6xZxfvZrLl^ehb?iKoatOwGx1ves9n'gY5g4mVr^v"
    "&wHv\\slo6i:bRe)kMpmt[vQvCt3p3jgdGb|iFnvs*uNuttBpzl(f,a'gEm'qOtAu?tCqUm5g_aQe"
    "Hk0ons*tVt2qzn0i(c6cUi=n3qgsasor5nwj?dmafgLlNpBrbsDr:oRkFf<>eajinsq[rgr3o{lA"
    "gYb9czi,mFpLq~qxp8m*hhcbbAgMkso9q5qWpEmcime+JenjDmxp:q*pBn0jbf>aFd=hql]o;pOp"
    "7nOkM\n"
    "head 0.68848 %i1q+wK{Y}9|5xYrik?bqfLnLu,yl|.{ry*s~m2e4csksriwuzq{AyAu%nogCaH"
    "\n"
    "tail 0.41054 y?|Y}9{7vep7h=a&iTq0w2{&|H{4wPqbjBb,fwn]tyyC{Gzyx'r{l7dIdHl.rbw"
    "T\n"
    "dkI+--=GCC7,RaFaDa0a(b1aWa+U%%%%%%%%%%%%%%%%%%%%%%%%%BC.>I7''%(\n"
    "dGI''+;IKQO90a.aXa<a.`b%aSaA=%%%%%%%%%%%%%%%%%%%%%%%%>=(.W(3')&*\n"
    "dYI)+-;ICIA+>a4aPa6a*`amaAa-+\n"
    "i'%(&%%-?aIc-aXc46+%%%%%%2aacsaqep%%%%%%%gU%%%%%%%ck%%%%%%%>}-iCh@TV&lf/pL~1"
    ".f'^&0r(%%%%%%%a-\n"
    "h}%%'&&&%5aGc5afb~&'%%%%%%d)aUev%%%%%%%gQ%%%%%%%cy%%%%%%%:X,]=_9w7S\\)|b&v50W"
    "(n&4q)%%%%%%%a-\n"
    "i'%&&&''7a+bC)aNb:%%&'\n"
    "f~%%%&'%*Ge'b.f|%&(&*,,4,9al-2222022aR020020.7;55+(5@E'7_(Zh.=')%+&'a\n"
    "fp&%&''&&%'e7b2fp&&&&(*,(3ah32420224a@2200400,*(+56(.?'9m&s+[&)+%/&)a\n"
    "fx%&%%%%(/e5axbHfv&&%**,,*\n"
    "fw&+.3(%->e6b/g799AAGKIK7aid9:b9a`2222222bW0..,.,,c+=795(0-HYIv3ea&vz'dt:w-`"
    "*].h)n.s.{)%%%%%%%&\n"
    "g)85,')()'+eRb3g737;?ACA3b1dA6b?0044002bU0.00.,0c3.(65)*'4vLW2nR&x}&h,l>X(^/"
    "n+]/p-d(%%%%%%%&\n"
    "f{.1,-&%+*eDambMg=99=EEGE3\n"
    "i^a%a-a-GQMKQaHYaa=;33++)'%U-6bgCZ@4'.2a(fd%%%%aJ2bEdJ%%%%;9?%%%%%3S&(t&WGk)"
    "o'H`&-*S''%aN>\n"
    "g@?.;1/A;CIa<WaQA;91/+)'O3,bIa\\X@(.4a&fd%%%%aD2b'dJ%%%%'&3%%%%%@?>v&b*`&g'BT"
    "&-,|&'%aN>\n"
    "iFQUa%GMMKSa<+a7aK?;5/-+''\n"
    "checksum 22cbbe69\n";

static const char *const references[] = {version_1, version_2};

START_TEST(a_stored_reference_still_judges) {
    struct clip clip = clip_of(VOICE_PLUCKS, 311, 1200, 2, 8000);
    kit_write("a.ref", references[_i], strlen(references[_i]));
    struct change harmless[] = {
        {"the same", clip},
        {"dither", clip_mapped(clip, kit_dither)},
        {"delay", clip_moved(clip, 9, clip.frames)},
        {"advance", clip_moved(clip, -9, clip.frames)},
    };
    kit_require_verdicts(harmless, COUNT_OF(harmless), AUDIO_ALIKE);
    struct change faults[] = {
        {"0.5 dB", clip_scaled(clip, 1, 0, clip.frames, 1.06)},
        {"inverted", clip_scaled(clip, 0, 0, clip.frames, -1)},
        {"click", clip_with_sample(clip, 700, 0.05F)},
        {"dropout", clip_scaled(clip, 0, 300, 340, 0)},
        {"20 cents", clip_of(VOICE_PLUCKS, 314.6, clip.frames, 2, 8000)},
        {"delay that lets in a click", clip_with_sample(clip_moved(clip, 9, clip.frames), 2, 0.4F)},
    };
    kit_require_verdicts(faults, COUNT_OF(faults), AUDIO_DIFFERENT);
    clip_extract(clip, "new.ref", (struct recipe){0});
    ck_assert_outcome(files_compare("a.ref", "new.ref"), AUDIO_ALIKE, "");
    ck_assert_outcome(files_compare("new.ref", "a.ref"), AUDIO_ALIKE, "");
}
END_TEST

Suite *unit_suite(void) {
    Suite *suite = suite_create("audio versions");
    tcase_add_loop_test(audio_case(suite, "versions"), a_stored_reference_still_judges, 0,
                        COUNT_OF(references));
    return suite;
}
