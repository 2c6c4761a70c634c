/* For -vv: how many cases were rewound, and what made the others fork. */
#ifndef HARNESS_JUDGE_FORKS_H
#define HARNESS_JUDGE_FORKS_H

/* One case; "" if it was rewound. */
void forks_count(const char *cause);

/* Says nothing if none was counted. */
void forks_tell(void);

#endif
